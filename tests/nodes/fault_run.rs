//! Every kind of fault, in a seeded order, under a playing crowd. `SEED=2 ROUNDS=10` makes another, longer run.

use rand::prelude::*;
use rustix::process::Signal;

use crate::checker::check;
use crate::cluster::Cluster;
use crate::crowd::Crowd;

const PLAYERS: usize = 24;
const MOVES_BETWEEN_FAULTS: usize = 150;

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill,
    Restart,
    Freeze,
    Partition,
    CutLinks,
    LoseNotices,
    RepeatNotices,
    LockRows,
    CrashDatabase,
}

impl Fault {
    const ALL: [Fault; 9] = {
        use Fault::*;
        [
            Kill,
            Restart,
            Freeze,
            Partition,
            CutLinks,
            LoseNotices,
            RepeatNotices,
            LockRows,
            CrashDatabase,
        ]
    };

    /// Strikes, and mends again once the others have shown that they get by.
    async fn strike(self, cluster: &mut Cluster, node: usize, crowd: &Crowd) {
        let others_play_on = async |cluster: &Cluster| {
            cluster.until_alive(2).await;
            crowd.until_more_moves(PLAYERS).await;
        };
        match self {
            Fault::Kill => {
                cluster.nodes[node].kill();
                others_play_on(cluster).await;
                cluster.nodes[node].restart();
            }
            Fault::Restart => {
                cluster.nodes[node].terminate();
                assert!(cluster.nodes[node].wait_for_exit().success());
                cluster.nodes[node].restart();
            }
            Fault::Freeze => {
                cluster.nodes[node].signal(Signal::STOP);
                others_play_on(cluster).await;
                cluster.nodes[node].signal(Signal::CONT);
            }
            Fault::Partition => {
                cluster.links[node].stall();
                others_play_on(cluster).await;
                cluster.links[node].resume();
            }
            // Often enough that some cuts land inside a commit.
            Fault::CutLinks => {
                for link in cluster.links.iter().cycle().skip(node).take(30) {
                    link.cut();
                    crowd.until_more_moves(PLAYERS).await;
                }
            }
            Fault::LoseNotices | Fault::RepeatNotices => {
                let copies = if matches!(self, Fault::LoseNotices) { 0 } else { 3 };
                cluster.links.iter().for_each(|link| link.pass_notices(copies));
                crowd.until_more_moves(MOVES_BETWEEN_FAULTS).await;
                cluster.links.iter().for_each(|link| link.pass_notices(1));
            }
            Fault::LockRows => {
                let some_games = "SELECT FROM games WHERE unfinished LIMIT 3 FOR UPDATE";
                let _held = cluster.database.hold(some_games);
                crowd.until_more_moves(MOVES_BETWEEN_FAULTS).await;
            }
            Fault::CrashDatabase => {
                cluster.database.postgres.crash();
                cluster.until_health(node, 503).await;
                cluster.database.postgres.start();
            }
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn nothing_that_anyone_saw_is_lost_or_contradicted() {
    let setting = |name| std::env::var(name).map_or(1, |value| value.parse().unwrap());
    let mut rng = StdRng::seed_from_u64(setting("SEED"));
    let mut cluster = Cluster::apart();
    let crowd = Crowd::gather(PLAYERS, cluster.nodes.each_ref().map(|node| node.addr), &mut rng);
    let mut faults = Fault::ALL.repeat(setting("ROUNDS") as usize);
    faults.shuffle(&mut rng);
    crowd.until_more_moves(MOVES_BETWEEN_FAULTS).await;
    for fault in faults {
        let node = rng.random_range(0..cluster.nodes.len());
        println!("{fault:?} at node {node}");
        fault.strike(&mut cluster, node, &crowd).await;
        for node in 0..cluster.nodes.len() {
            cluster.until_health(node, 200).await;
        }
        cluster.until_alive(3).await;
        crowd.until_more_moves(MOVES_BETWEEN_FAULTS).await;
    }
    let diaries = crowd.disperse().await;
    // A clean stop stores what is in flight, and a start reads it all back from the database.
    for node in &mut cluster.nodes[1..] {
        node.terminate();
        node.wait_for_exit();
        node.restart();
    }
    let games = check(&cluster, &diaries).await;
    let states: usize = diaries.iter().map(|diary| diary.states.len()).sum();
    println!("{games} games and {states} sightings checked");
}
