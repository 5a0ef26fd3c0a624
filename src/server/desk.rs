//! The way from async connections to the house, which has a thread of its own.

use std::fs::File;
use std::io;
use std::thread::JoinHandle;

use tokio::sync::{mpsc, oneshot};

use crate::house::House;
use crate::protocol::Error;
use crate::session::{Request, Response};

/// The most requests that wait in the queue, and that share one commit.
const MAX_BATCH: usize = 1024;

type Ticket = (Request, oneshot::Sender<Result<Response, Error>>);

#[derive(Debug)]
pub(super) struct Desk(mpsc::Sender<Ticket>);

impl Desk {
    /// The thread ends, and gives up its `claim` on the data folder, once the desk is dropped.
    pub(super) fn open(
        mut house: House,
        claim: Option<File>,
    ) -> io::Result<(Self, JoinHandle<()>)> {
        let (sender, mut queue) = mpsc::channel::<Ticket>(MAX_BATCH);
        let thread = std::thread::Builder::new().name("guessd-house".into()).spawn(move || {
            let mut tickets = Vec::new();
            while queue.blocking_recv_many(&mut tickets, MAX_BATCH) > 0 {
                let (requests, askers): (Vec<_>, Vec<_>) = tickets.drain(..).unzip();
                for (asker, response) in askers.into_iter().zip(house.serve(&requests)) {
                    // An asker that has hung up is still bound by what it asked.
                    let _ = asker.send(response);
                }
            }
            drop((house, claim));
        })?;
        Ok((Self(sender), thread))
    }

    pub(super) async fn ask(&self, request: Request) -> Result<Response, Error> {
        let (asker, response) = oneshot::channel();
        self.0.send((request, asker)).await.map_err(|_| Error::Storage)?;
        response.await.map_err(|_| Error::Storage)?
    }
}
