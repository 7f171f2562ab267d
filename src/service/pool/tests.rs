use std::{sync::mpsc, time::Duration};

use clap::Parser;

use super::*;
use crate::search::Monitor;

const LONG: Duration = Duration::from_secs(3_600);
const CLASSES: [Class; 4] = [Class::Timed, Class::FixedEffort, Class::Bulk, Class::Background];

fn pool(flags: &str) -> Pool {
    Pool::start(&Limits::parse_from(["kibitz"].into_iter().chain(flags.split(' '))), Meter::default())
        .unwrap()
}

/// The caller is `TENANT` or `TENANT/TOKEN`.
fn spec(class: Class, caller: &str) -> JobSpec {
    let (tenant, token) =
        caller.split_once('/').map_or((caller, None), |(tenant, token)| (tenant, Some(token)));
    JobSpec {
        class,
        caller: CallerId { tenant: tenant.into(), token: token.map(Into::into) },
        deadline: Some(Instant::now() + LONG),
    }
}

fn job(spec: JobSpec) -> Job {
    Job::new(spec, Box::new(|_, _| {}))
}

/// The tokens of the jobs that get a thread, or for a key the tenant.
fn start_all(queues: &mut Queues, now: Instant) -> String {
    let callers = std::iter::from_fn(|| queues.take(now)).map(|(_, job)| job.spec.caller);
    callers.map(|caller| caller.token.unwrap_or(caller.tenant).to_string()).collect()
}

/// Work that runs until it is told to stop, and reports its start and its end.
fn endless(events: &mpsc::Sender<&'static str>) -> impl FnOnce(&JobContext, &mut Memory) + use<> {
    let events = events.clone();
    move |context, _| {
        _ = events.send("started");
        while !context.should_stop(0) {
            std::thread::sleep(Duration::from_micros(200));
        }
        _ = events.send("stopped");
    }
}

/// Passes one core among endless jobs, each with a slice of so many milliseconds. Gives each job's percentage of the time.
fn core_shares(jobs: &[(Class, &str, u64)]) -> Vec<u64> {
    let (mut cores, mut used) = (Cores::new(1), vec![0; jobs.len()]);
    let orders: Vec<_> = jobs.iter().map(|&(class, tenant, _)| spec(class, tenant)).collect();
    (0..).zip(&orders).for_each(|(id, spec)| cores.join_line(id, spec, Arc::default()));
    for _ in 0..5_000 {
        let holder = (0..jobs.len()).find(|&id| !cores.is_in_line(id as u64)).unwrap();
        used[holder] += jobs[holder].2;
        cores.join_line(holder as u64, &orders[holder], Arc::default());
        cores.release(&orders[holder], Duration::from_millis(jobs[holder].2));
    }
    let total: u64 = used.iter().sum();
    used.iter().map(|time| (100 * time + total / 2) / total).collect()
}

#[test]
fn tenants_share_the_cores_equally_however_many_jobs_each_has() {
    for class in CLASSES {
        let (busy, quiet) = ((class, "a", 5), (class, "b", 5));
        assert_eq!(core_shares(&[busy, busy, busy, busy, busy, quiet]), [10, 10, 10, 10, 10, 50]);
    }
    let mixed = core_shares(&[(Class::Bulk, "a", 20), (Class::FixedEffort, "a", 5), (Class::Timed, "b", 5)]);
    assert!((42..=52).contains(&mixed[2]), "longer slices buy hardly more: {mixed:?}");
}

#[test]
fn reviews_keep_a_small_share_beside_requests() {
    let shares =
        core_shares(&[(Class::Timed, "a", 5), (Class::Background, "a", 1), (Class::Background, "b", 1)]);
    assert!(
        (93..=96).contains(&shares[0]) && shares[1] >= 2 && shares[1].abs_diff(shares[2]) <= 1,
        "{shares:?}"
    );
}

#[test]
fn a_newcomer_gets_its_share_of_the_threads_at_once() {
    let (mut queues, now) = (Queues::new(2), Instant::now());
    (0..9).for_each(|_| queues.push(job(spec(Class::FixedEffort, "a"))));
    assert_eq!(start_all(&mut queues, now), "aaaa");
    (0..9).for_each(|_| queues.push(job(spec(Class::FixedEffort, "b"))));
    assert_eq!(start_all(&mut queues, now), "bb");
    (1..=3).for_each(|id| queues.finish(id));
    assert_eq!(start_all(&mut queues, now), "a");
}

#[test]
fn a_tenants_waiting_searches_split_the_time_to_their_deadline() {
    let (mut queues, now) = (Queues::new(1), Instant::now());
    let after = |ms| Some(now + Duration::from_millis(ms));
    let due = |tenant, ms| JobSpec { deadline: after(ms), ..spec(Class::Timed, tenant) };
    (0..2).for_each(|_| queues.push(job(due("a", 200))));
    start_all(&mut queues, now);
    assert_eq!(queues.share_ends(&due("a", 200), now), None);
    (0..6).for_each(|_| queues.push(job(due("a", 200))));
    assert_eq!(queues.share_ends(&due("a", 200), now), after(50));
    assert_eq!(queues.time_until_free(Class::Timed, &CallerGroup::Everyone, now), Duration::from_millis(50));
    queues.push(job(due("a", 20)));
    assert_eq!(queues.share_ends(&due("a", 200), now), after(10));
    queues.push(job(due("b", 200)));
    assert_eq!(start_all(&mut queues, now), "b");
    assert_eq!(queues.share_ends(&due("b", 200), now), None, "another tenant's queue does not shorten it");
}

#[test]
fn tokens_share_half_of_their_tenants_time_equally_and_leave_the_rest_to_its_keys() {
    let jobs =
        ["a/x", "a/x", "a/x", "a/x", "a/x", "a/y", "a", "b"].map(|caller| (Class::FixedEffort, caller, 5));
    let shares = core_shares(&jobs);
    assert!(shares[..5].iter().all(|&share| share <= 3) && (12..=13).contains(&shares[5]), "{shares:?}");
    assert_eq!(shares[6..], [25, 50]);
}

#[test]
fn a_busy_token_holds_few_threads_and_shortens_only_its_own_searches() {
    let (mut queues, now) = (Queues::new(2), Instant::now());
    (0..9).for_each(|_| queues.push(job(spec(Class::Timed, "a/x"))));
    assert_eq!(start_all(&mut queues, now), "xx");
    for (caller, started) in [("a/y", "y"), ("a", "a")] {
        queues.push(job(spec(Class::Timed, caller)));
        assert_eq!(start_all(&mut queues, now), started);
        assert_eq!(queues.share_ends(&spec(Class::Timed, caller), now), None);
    }
    assert!(queues.share_ends(&spec(Class::Timed, "a/x"), now).is_some());
}

#[test]
fn a_crowd_of_tokens_takes_turns_on_a_bounded_number_of_threads() {
    let (mut queues, now) = (Queues::new(1), Instant::now());
    let after = |ms| Some(now + Duration::from_millis(ms));
    let due = |caller: &str| JobSpec { deadline: after(300), ..spec(Class::Timed, caller) };
    ('c'..='z').for_each(|token| queues.push(job(due(&format!("a/{token}")))));
    assert_eq!(start_all(&mut queues, now), "cdefghij");
    assert_eq!(queues.share_ends(&due("a/c"), now), after(100), "24 searches are three rounds");
    queues.push(job(due("a")));
    assert_eq!((start_all(&mut queues, now).as_str(), queues.share_ends(&due("a"), now)), ("a", None));
    queues.finish(1);
    assert_eq!(start_all(&mut queues, now), "k");
}

const MB: usize = 1 << 20;

#[test]
fn timed_searches_take_smaller_tables_as_the_budget_runs_out() {
    let mut tables = Tables::new(192 * MB, 2);
    let sizes =
        Vec::from_iter((0..12).flat_map(|job| tables.reserve(job, &spec(Class::Timed, "a"), 64 * MB)));
    assert!(sizes.len() == 12 && sizes[0] == 64 * MB && sizes.iter().sum::<usize>() <= 192 * MB, "{sizes:?}");
    (0..12).for_each(|job| tables.release(job));
    assert_eq!(tables.reserve(12, &spec(Class::Timed, "a"), 64 * MB), Some(64 * MB));
}

#[test]
fn other_searches_get_their_full_table_or_wait_and_never_for_another_caller() {
    for class in [Class::FixedEffort, Class::Background] {
        let mut tables = Tables::new(40 * MB, 2);
        let reserve = |tables: &mut Tables, job, caller| tables.reserve(job, &spec(class, caller), 64 * MB);
        let sizes = [(1, "a"), (2, "a"), (3, "a"), (4, "a/x"), (5, "b"), (6, "a")]
            .map(|(job, caller)| reserve(&mut tables, job, caller).map(|bytes| bytes / MB));
        assert_eq!(sizes, [Some(16), Some(16), None, Some(16), Some(16), None]);
        [1, 2].into_iter().for_each(|job| tables.release(job));
        assert_eq!([6, 3].map(|job| reserve(&mut tables, job, "a")), [None, Some(16 * MB)]);
    }
}

#[tokio::test]
async fn a_search_that_waits_for_its_table_holds_no_core_and_starts_when_there_is_room() {
    let (pool, (events, seen)) = (pool("--workers 1 --hash-memory-mb 1"), mpsc::channel());
    let (first, asking) = (endless(&events), events.clone());
    let first = pool.submit(spec(Class::FixedEffort, "a"), |context, memory| {
        context.allow_table(8 * MB);
        first(context, memory);
    });
    assert_eq!(seen.recv().unwrap(), "started");
    let second = pool.submit(spec(Class::FixedEffort, "a"), move |context, _| {
        _ = asking.send("asking");
        let bytes = context.allow_table(8 * MB);
        _ = asking.send("granted");
        (bytes, context.was_starved())
    });
    assert_eq!(seen.recv().unwrap(), "asking");
    let other = pool.submit(spec(Class::FixedEffort, "b"), |context, _| context.allow_table(8 * MB));
    assert_eq!(other.unwrap().await.unwrap(), 8 * MB);
    drop(first);
    assert_eq!(second.unwrap().await.unwrap(), (8 * MB, false));
    assert_eq!(Vec::from_iter(seen.try_iter()), ["stopped", "granted"]);
}

#[tokio::test]
async fn a_panic_fails_one_job() {
    let pool = pool("--workers 1");
    for _ in 0..3 {
        let failed =
            pool.submit(spec(Class::Timed, "a"), |context, _| assert!(context.should_stop(0), "on purpose"));
        assert_eq!(failed.unwrap().await.unwrap_err().code, Code::Internal);
    }
    assert!(
        !pool.submit(spec(Class::Timed, "a"), |context, _| context.should_stop(0)).unwrap().await.unwrap()
    );
}

#[tokio::test]
async fn endless_work_holds_up_no_other_tenant_and_stops_when_its_caller_leaves() {
    for class in CLASSES {
        let (pool, (events, seen)) = (pool("--workers 1"), mpsc::channel());
        let endless: Vec<_> =
            (0..4).map(|_| pool.submit(spec(class, "a"), endless(&events)).unwrap()).collect();
        assert_eq!(seen.recv().unwrap(), "started");
        for other in CLASSES {
            assert!(
                !pool.submit(spec(other, "b"), |context, _| context.should_stop(0)).unwrap().await.unwrap()
            );
        }
        drop((endless, events));
        let rest: Vec<_> = seen.iter().collect();
        assert_eq!(2 * rest.iter().filter(|&&event| event == "stopped").count(), rest.len() + 1);
    }
}

#[tokio::test]
async fn a_helper_holds_a_core_only_from_its_first_checkpoint_until_someone_waits() {
    let pool = Arc::new(pool("--workers 2"));
    let inner = pool.clone();
    let work = move |context: &JobContext, _: &mut Memory| {
        assert_eq!((context.idle_cores(), inner.load().1), (1, 1));
        assert_eq!([context.should_stop(1), context.should_stop(2)], [false, true]);
        assert_eq!(inner.load().1, 2);
        let other = inner.submit(spec(Class::FixedEffort, "b"), |_, _| {}).unwrap();
        while !context.should_stop(1) {
            std::thread::yield_now();
        }
        other
    };
    pool.submit(spec(Class::FixedEffort, "a"), work).unwrap().await.unwrap().await.unwrap();
}

#[tokio::test]
async fn work_that_starts_after_its_deadline_knows_that_it_was_starved() {
    let pool = pool("--workers 1");
    for class in [Class::Timed, Class::FixedEffort] {
        let late = JobSpec { deadline: Some(Instant::now()), ..spec(class, "a") };
        assert!(pool.submit(late, |context, _| context.was_starved()).unwrap().await.unwrap());
        assert!(!pool.submit(spec(class, "a"), |context, _| context.was_starved()).unwrap().await.unwrap());
    }
}

#[tokio::test]
async fn a_full_queue_refuses_and_a_tenant_cannot_fill_it() {
    let (pool, (events, _seen)) = (pool("--workers 1 --max-queue 2 --tenant-share 50"), mpsc::channel());
    let submit =
        |tenant| pool.submit(spec(Class::FixedEffort, tenant), endless(&events)).map_err(|error| error.code);
    let _running = ["a", "a", "b"].map(|tenant| submit(tenant).unwrap());
    let waiting = submit("a").unwrap();
    assert_eq!(submit("a").err(), Some(Code::QueueFull));
    let _waiting = submit("b").unwrap();
    let _first = submit("c").expect("a tenant's first job never waits");
    assert_eq!(submit("c").err(), Some(Code::QueueFull));
    drop(waiting);
    assert!(submit("c").is_ok());
}
