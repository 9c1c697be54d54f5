//! Starting a session. What fails here fails before any screen is drawn.

use std::time::Instant;

use tokio::sync::mpsc;

use super::{QUEUE, Session};
use crate::engine::Engine;
use crate::model::{Action, Event, Model, Query, Tone};
use crate::net::{Http, Link};
use crate::player::Me;
use crate::profile::Folder;
use crate::{Error, Options, Server, Source, Start, Ticket, Update, files};

pub(crate) struct Connection {
    link: Link,
    http: Http,
    notice: Option<String>,
}

impl Connection {
    pub(super) async fn open(options: &Options, server: Server) -> Result<Connection, Error> {
        let reached = server.reach(options).await?;
        let me = Me::new(options, &reached.key).claim()?;
        reached.remember(options)?;
        let link = Link::open(reached.dialer.clone(), reached.socket, me).await?;
        Ok(Connection { link, http: Http::new(reached.dialer, None), notice: reached.notice })
    }
}

impl Session {
    pub(crate) async fn open(
        mut options: Options,
        server: Server,
        start: Start,
        updates: Option<mpsc::Receiver<Update>>,
    ) -> Result<Session, Error> {
        let settings = Folder(options.folder.clone()).read()?.settings;
        let engine = options.engine.as_deref().map(Engine::start).transpose()?.map(Box::new);
        options.name = options.name.or_else(|| engine.as_ref()?.name.clone());
        let (report, results) = mpsc::channel(QUEUE);
        let mut session = Session {
            model: Model::new(Instant::now(), settings),
            notes: Vec::new(),
            bell: false,
            outcome: None,
            options,
            link: None,
            http: None,
            engine,
            consulted: None,
            judge: None,
            updates,
            results,
            report,
        };
        session.begin(server, start).await?;
        Ok(session)
    }

    async fn begin(&mut self, server: Server, start: Start) -> Result<(), Error> {
        let review = matches!(start, Start::Review(_));
        let action = match start {
            Start::Local(variant, starter) => Action::Local(variant, starter),
            Start::Replay(Source::File(path)) | Start::Review(Source::File(path)) => {
                Action::Show { record: Box::new(files::read_record(&path)?), review }
            }
            Start::Replay(Source::Game(game)) | Start::Review(Source::Game(game)) => {
                self.browse(server).await?;
                Action::Fetch(Query::Replay { game, review })
            }
            Start::Leaderboard(variant) => {
                self.browse(server).await?;
                Action::Fetch(Query::Leaderboard(variant))
            }
            Start::Profile(id) => {
                let own = self.browse(server).await?.token.as_ref().map(|token| token.player());
                let id = id.or(own).ok_or_else(|| Error::new("You have not played here yet."))?;
                Action::Fetch(Query::Player { id, trail: Vec::new() })
            }
            mut start => {
                let connection = Connection::open(&self.options, server).await?;
                if let Start::Watch(Some(Ticket::Invite(invite))) = start {
                    let game = connection.http.invited_game(invite).await?;
                    start = Start::Watch(Some(Ticket::Game(game.game)));
                }
                self.arrive(connection, start);
                return Ok(());
            }
        };
        self.act(action);
        Ok(())
    }

    /// Prepares to read pages, for which no player needs to be made.
    async fn browse(&mut self, server: Server) -> Result<&Http, Error> {
        let reached = server.reach(&self.options).await?;
        let me = Me::new(&self.options, &reached.key).usual()?;
        if let Some(notice) = reached.notice {
            self.note(Tone::News, notice);
        }
        Ok(self.http.insert(Http::new(reached.dialer, me.token)))
    }

    /// Starts afresh on a server that has just been reached.
    pub(super) fn arrive(&mut self, connection: Connection, start: Start) {
        if self.link.replace(connection.link).is_some() {
            self.updates = None;
            let paced = self.model.paced;
            self.model = Model::new(Instant::now(), self.model.settings);
            self.model.paced = paced;
        }
        self.http = Some(connection.http);
        if let Some(notice) = connection.notice {
            self.note(Tone::News, notice);
        }
        self.apply(Event::Connecting(start));
    }
}
