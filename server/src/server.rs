//! Starting, running and stopping a server.

use std::error::Error;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::Config;
use crate::base::metrics::Metrics;
use crate::base::reactor::Reactor;
use crate::base::task::{boxed_vital, detach_on};
use crate::net::{self, Bans, Certificate, Door, Limits, Site};
use crate::push::PushSettings;
use crate::service::{Guests, Service};
use crate::store::Notice;
use crate::store::OpenError;

/// How long a stopping server waits for its clients to take their last messages.
const DRAIN: Duration = Duration::from_secs(3);

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("another server is using the data in {}", data.display())]
    #[non_exhaustive]
    DataInUse { data: PathBuf },
    #[error("another program is listening on {address}")]
    #[non_exhaustive]
    AddressInUse { address: SocketAddr },
    #[error("cannot listen on {address}")]
    #[non_exhaustive]
    Listen { address: SocketAddr, source: io::Error },
    /// A certificate or its key is missing or unusable.
    #[error(transparent)]
    Tls(Box<dyn Error + Send + Sync>),
    /// The data folder or the database cannot be opened.
    #[error(transparent)]
    Data(Box<dyn Error + Send + Sync>),
    #[error("cannot start the server's threads")]
    #[non_exhaustive]
    Threads { source: io::Error },
}

/// A server that holds its data and its port, ready to [`run`](Server::run). It has threads of its own.
pub struct Server {
    site: Running,
    certificate: Option<Arc<Certificate>>,
    public: Port,
    metrics: Option<Port>,
    /// For a data folder: where `noughts ban` says that the bans have changed, and the file that tells it so.
    bell: Option<(Port, Notice)>,
}

/// Frees the data even if the server is dropped unused, or its `run` is cancelled.
struct Running(Arc<Site>);

impl Running {
    async fn stop(site: &Site) {
        site.service.shutdown().await;
        if tokio::time::timeout(DRAIN, site.close_connections()).await.is_err() {
            tracing::debug!("some clients did not take their last messages");
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let site = self.0.clone();
        detach_on(self.0.service.reactor().runtime(), async move { Running::stop(&site).await });
    }
}

struct Port {
    listener: TcpListener,
    address: SocketAddr,
}

impl Port {
    fn open(address: SocketAddr) -> Result<Port, StartError> {
        net::listen(address)
            .and_then(|listener| Ok(Port { address: listener.local_addr()?, listener }))
            .map_err(|source| match source.kind() {
                io::ErrorKind::AddrInUse => StartError::AddressInUse { address },
                _ => StartError::Listen { address, source },
            })
    }
}

impl Server {
    /// Opens the data and the ports, and raises the process's soft limit on open files.
    pub async fn bind(config: Config) -> Result<Server, StartError> {
        let reactor = Reactor::start().map_err(|source| StartError::Threads { source })?;
        reactor.run(Server::bind_on(reactor.clone(), config)).await
    }

    async fn bind_on(reactor: Reactor, config: Config) -> Result<Server, StartError> {
        let certificate = config.tls.clone().map(Certificate::load).transpose();
        let certificate = certificate.map_err(|error| StartError::Tls(error.into()))?;
        let push = PushSettings::load(&config).map_err(|error| StartError::Tls(error.into()))?;
        let metrics = Arc::new(Metrics::default());
        let service = Service::open(
            &config.data,
            config.database.as_ref(),
            config.settings(),
            push,
            metrics.clone(),
            reactor,
        )
        .await;
        let service = service.map_err(|error| match error {
            OpenError::InUse { .. } => StartError::DataInUse { data: config.data.clone() },
            error => StartError::Data(error.into()),
        })?;

        let server = Server::around(service.clone(), metrics, certificate, config).await;
        if server.is_err() {
            // The caller may try again at once, on another port.
            service.shutdown().await;
        }
        server
    }

    async fn around(
        service: Service,
        metrics: Arc<Metrics>,
        certificate: Option<Arc<Certificate>>,
        config: Config,
    ) -> Result<Server, StartError> {
        let public = Port::open(config.listen)?;
        let metrics_port = config.metrics_listen.map(Port::open).transpose()?;
        let bell = config.database.is_none().then(|| {
            let bell = Port::open((Ipv4Addr::LOCALHOST, 0).into())?;
            let notice = Notice::post(&config.data, public.address, bell.address);
            Ok((bell, notice.map_err(|error| StartError::Data(error.into()))?))
        });
        let bell = bell.transpose()?;
        let bans = Bans::load(&service).await.map_err(|error| StartError::Data(error.into()))?;
        let limits = Limits::new(&config, net::raise_file_limit(), metrics.clone());
        let site = Arc::new(Site::new(config, public.address, service, metrics, limits, bans));
        Ok(Server { site: Running(site), certificate, public, metrics: metrics_port, bell })
    }

    /// Where the server listens, with the real port if it was given 0.
    pub fn local_addr(&self) -> SocketAddr {
        self.public.address
    }

    /// For a host who signs a friend in again at a new address.
    pub fn guests(&self) -> Guests {
        Guests::of(&self.site.0.service)
    }

    /// For a program that runs clients on behalf of visitors.
    pub fn door(&self) -> Door {
        Door::to(&self.site.0)
    }

    /// Where `/metrics` is, if it has an address of its own.
    pub fn metrics_addr(&self) -> Option<SocketAddr> {
        self.metrics.as_ref().map(|port| port.address)
    }

    /// Serves until `shutdown` resolves. Then it stores what is in flight, closes every socket
    /// with code 1012, and frees the port and the data.
    ///
    /// If a task that the server cannot do without panics, the process logs the cause and exits.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        // Dropping `stop`, as cancelling does, stops it too.
        let (stop, stopped) = oneshot::channel::<()>();
        let reactor = self.site.0.service.reactor().clone();
        let ask_to_stop = async {
            shutdown.await;
            drop(stop);
        };
        tokio::join!(reactor.run(self.serve(stopped)), ask_to_stop);
    }

    async fn serve(self, stopped: oneshot::Receiver<()>) {
        let Server { site: running, certificate, public, metrics, bell } = self;
        let (bell, notice) = bell.map(|(port, notice)| (port.listener, notice)).unzip();
        let site = &running.0;
        let mut tasks = JoinSet::new();
        tasks.spawn(boxed_vital(
            "listening",
            net::serve_public(public.listener, site.clone(), certificate.clone()),
        ));
        tasks.spawn(boxed_vital("ban", net::follow_bans(bell, site.clone())));
        tasks.spawn(boxed_vital("limit", net::sweep_limits(site.clone())));
        if let Some(port) = metrics {
            tasks.spawn(boxed_vital("metrics", net::serve_metrics(port.listener, site.clone())));
        }
        if let Some(certificate) = certificate {
            tasks.spawn(boxed_vital("certificate", certificate.follow()));
        }

        let _ = stopped.await;
        tracing::info!("stopping");
        tasks.shutdown().await;
        drop(notice);
        Running::stop(site).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_data_is_free_again_after_a_failed_start_a_run_and_a_drop() {
        let data = tempfile::tempdir().unwrap();
        let bind = |listen| Server::bind(Config { listen, ..Config::new(data.path()) });
        let any_port = (Ipv4Addr::LOCALHOST, 0).into();
        let taken = Port::open(any_port).unwrap();
        assert!(matches!(bind(taken.address).await, Err(StartError::AddressInUse { .. })));

        let server = bind(any_port).await.unwrap();
        assert!(matches!(bind(any_port).await, Err(StartError::DataInUse { .. })));
        server.run(async {}).await;

        drop(bind(any_port).await.unwrap());
        let freed = async { while bind(any_port).await.is_err() {} };
        tokio::time::timeout(Duration::from_secs(40), freed).await.unwrap();
    }
}
