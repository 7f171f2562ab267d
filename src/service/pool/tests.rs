use std::{sync::mpsc, time::Duration};

use super::*;
use crate::search::Monitor;

const LONG: Duration = Duration::from_secs(3_600);

fn order(class: Class, tenant: &str) -> Order {
    Order { class, tenant: tenant.into(), deadline: Some(Instant::now() + LONG) }
}

fn job(order: Order) -> Job {
    Job { order, cancelled: Arc::default(), work: Box::new(|_, _| {}) }
}

/// Work that runs until it is told to stop, and reports its start and its end.
fn endless(events: &mpsc::Sender<&'static str>) -> impl FnOnce(&Turn, &mut Memory) + use<> {
    let events = events.clone();
    move |turn, _| {
        turn.should_stop(0);
        _ = events.send("started");
        while !turn.should_stop(0) {
            std::thread::sleep(Duration::from_micros(200));
        }
        _ = events.send("stopped");
    }
}

#[test]
fn waiting_searches_split_the_time_to_their_deadline() {
    let (mut schedule, now) = (Schedule::new(1), Instant::now());
    let due = |ms| Order { deadline: Some(now + Duration::from_millis(ms)), ..order(Class::Timed, "a") };
    (0..2).for_each(|_| schedule.push(job(due(200))));
    assert_eq!(schedule.share_ends(now), None, "idle threads will take both");
    (0..6).for_each(|_| schedule.push(job(due(200))));
    (0..2).for_each(|_| drop(schedule.take(Class::Timed)));
    assert_eq!(schedule.share_ends(now), Some(now + Duration::from_millis(50)));
    schedule.push(job(due(20)));
    assert_eq!(schedule.share_ends(now), Some(now + Duration::from_millis(10)));
}

#[test]
fn tenants_take_turns() {
    let mut schedule = Schedule::new(1);
    ["a", "a", "a", "b", "b"]
        .into_iter()
        .for_each(|tenant| schedule.push(job(order(Class::Patient, tenant))));
    let served: String = std::iter::from_fn(|| schedule.take(Class::Patient))
        .map(|job| job.order.tenant.to_string())
        .collect();
    assert_eq!(served, "ababa");
}

#[tokio::test]
async fn a_panic_fails_one_job() {
    let pool = Pool::start(1, 8, 8).unwrap();
    for _ in 0..3 {
        let failed =
            pool.submit(order(Class::Timed, "a"), |turn, _| assert!(turn.should_stop(0), "on purpose"));
        assert_eq!(failed.unwrap().await.unwrap_err().code, Code::Internal);
    }
    assert!(!pool.submit(order(Class::Timed, "a"), |turn, _| turn.should_stop(0)).unwrap().await.unwrap());
}

#[tokio::test]
async fn background_work_gives_way_and_stops_when_its_caller_leaves() {
    let (pool, (events, seen)) = (Pool::start(1, 8, 8).unwrap(), mpsc::channel());
    let background = pool.submit(order(Class::Background, "a"), endless(&events)).unwrap();
    assert_eq!(seen.recv().unwrap(), "started");
    assert!(!pool.submit(order(Class::Timed, "a"), |turn, _| turn.should_stop(0)).unwrap().await.unwrap());
    drop(background);
    assert_eq!(seen.recv().unwrap(), "stopped");
}

#[tokio::test]
async fn a_full_queue_refuses_and_a_tenant_cannot_fill_it() {
    let (pool, (events, seen)) = (Pool::start(1, 2, 1).unwrap(), mpsc::channel());
    let submit =
        |tenant| pool.submit(order(Class::Patient, tenant), endless(&events)).map_err(|error| error.code);
    let _running = [(); 2].map(|()| (submit("a").unwrap(), seen.recv().unwrap()));
    let waiting = submit("a").unwrap();
    assert_eq!(submit("a").err(), Some(Code::QueueFull));
    let _other = submit("b").unwrap();
    assert_eq!(submit("c").err(), Some(Code::QueueFull));
    drop(waiting);
    assert!(submit("c").is_ok());
}
