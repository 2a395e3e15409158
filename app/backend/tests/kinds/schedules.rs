//! We explain the schedules that Kubernetes accepts, and no others.

use kubridge_backend::Call;
use kubridge_backend::features::workloads::schedule::explain_from_now;
use kubridge_model::kube::access::Verb;

use crate::cron_job;
use crate::sandbox::Sandbox;

const SCHEDULES: &str = "* * * * *|  0  3 * * * |5/10 * * * *|0-30/7 1,2-4 ? * ?|? ? * * *|0 0 * jan-Mar SUN,sat|00 09 01 01 00|\
    0 0 31 2 *|*/90 * * * *|0 0 * * mon/2|1,,2 * * * *|@daily|@midnight|@annually|@every 1h30m|@every 1.5h|@every 45s|\
    * * * *|0 * * * * *|60 * * * *|0 24 * * *|0 0 0 * *|0 0 32 * *|0 0 * 13 *|0 0 * 0 *|0 0 * * 7|0 0 * * 5-7|0 0 * * fri-mon|\
    0 22-2 * * *|0 0 L * *|0 0 15W * *|0 0 * * 5#2|0 0 * * +1|*/0 * * * *|/5 * * * *|1-2-3 * * * *|1/2/3 * * * *|0 0 * * monday|\
    0 0 * mon *|０ * * * *|0 0 * * 1，2|@reboot|@DAILY|@every 1d|@every 5|@every|daily";

#[tokio::test]
async fn a_schedule_or_zone_is_refused_exactly_when_the_api_server_refuses_it() {
    let sandbox = Sandbox::new().await;
    let zones = ["Etc/UTC", "UTC", "Asia/Shanghai", "asia/shanghai", "Local", "Mars/Olympus", "+08:00"];
    let cases = SCHEDULES.split('|').map(|schedule| (schedule, None)).chain(zones.map(|zone| ("@daily", Some(zone))));
    let mut differences = Vec::new();
    for (schedule, zone) in cases {
        let mut object = cron_job(schedule);
        (object["metadata"]["name"], object["spec"]["timeZone"]) = ("trial".into(), zone.into());
        let call =
            Call::new(Verb::Create, &sandbox.object("cronjobs.batch", "")).body(&object).parameter("dryRun", "All");
        let accepted = sandbox.admin.send(call).await.is_ok();
        if explain_from_now(schedule, zone.unwrap_or_default()).is_ok() != accepted {
            differences.push((schedule, zone, accepted));
        }
    }
    assert_eq!(differences, []);
}
