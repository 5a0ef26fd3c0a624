//! The `guessd` command and its server, through real processes and sockets. One scenario a file.
#![cfg(unix)]

mod betting;
mod board;
mod bot;
mod broken_clients;
mod browser;
mod check;
mod class;
mod classic;
mod data_folder;
mod exam;
mod faults;
mod framing;
mod grades;
mod logging;
mod manual;
mod real_clients;
mod rescue;
mod roster;
mod roster_kinds;
mod runaways;
mod shutdown;
mod start_and_stop;
mod storage;
mod student;
mod support;
mod tables;
mod term;
mod uploads;
mod websocket;
mod workbooks;
