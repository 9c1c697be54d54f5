//! The driver's own connection to one PostgreSQL database.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use tokio_postgres::{Client, NoTls, SimpleQueryMessage};

pub(crate) struct Database {
    client: Client,
    pub name: String,
}

pub(crate) fn url(server: SocketAddr, name: &str) -> String {
    format!("postgres://bench@{server}/{name}?sslmode=disable")
}

impl Database {
    pub(crate) async fn connect(server: SocketAddr, name: &str) -> Result<Database> {
        let (client, connection) = tokio_postgres::connect(&url(server, name), NoTls).await?;
        tokio::spawn(connection);
        // The driver's statements are not the nodes'.
        client.batch_execute("SET pg_stat_statements.track = 'none'").await?;
        Ok(Database { client, name: name.to_owned() })
    }

    /// The first column of each row, after one round trip.
    pub(crate) async fn run(&self, sql: &str) -> Result<Vec<String>> {
        let answer = self.client.simple_query(sql).await.with_context(|| format!("in `{sql}`"))?;
        let first = |message: &SimpleQueryMessage| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
            _ => None,
        };
        Ok(answer.iter().filter_map(first).collect())
    }

    pub(crate) async fn number(&self, sql: &str) -> Result<f64> {
        Ok(self
            .run(sql)
            .await?
            .first()
            .with_context(|| format!("`{sql}` gave nothing"))?
            .parse()?)
    }
}
