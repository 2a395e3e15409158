//! The console's CEL beside the scheduler's.

use kubridge_model::features::problems::Code;

use crate::fixture::{Fixture, Says};

/// Each is true of the fixture's devices.
const TRUE: &[&str] = &[
    "device.capacity[DRIVER].memory.compareTo(quantity('15.5Gi')) > 0",
    "device.capacity[DRIVER].memory == quantity('16384Mi')",
    "device.capacity[DRIVER].memory.isLessThan(quantity('18G')) && device.capacity[DRIVER].memory.isGreaterThan(quantity('17G'))",
    "device.attributes[DRIVER].firmware.isLessThan(semver('1.10.0')) && device.attributes[DRIVER].firmware.minor() == 2",
    "device.attributes[DRIVER].firmware == semver('1.2.3')",
    "cel.bind(gpu, device.attributes[DRIVER], gpu.model.lowerAscii() in ['t4', 'l4'] && gpu.index + 1 > 0)",
    "!has(device.attributes['other.test'].model) && device.capacity['other.test'].size() == 0",
    "DRIVER in device.attributes && !('other.test' in device.attributes)",
    "device.attributes[DRIVER].?absent.orValue('none') == 'none' && device.attributes[DRIVER].?model.hasValue()",
    "device.attributes[DRIVER].absent == 1 || device.attributes[DRIVER]['model'].matches('^T[0-9]$')",
    "'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a1b22'.findAll('[0-9]', 2).size() == 2",
    "matches(device.attributes[DRIVER].model, '4$') && 'a'.find('b') == ''",
    "['A', 'T'].exists(letter, device.attributes[DRIVER].model.startsWith(letter))\n  // A remark.\n",
];

#[tokio::test]
async fn selectors_and_their_opposites_match_what_the_scheduler_matches() {
    let mut fixture = Fixture::new().await;
    fixture.publish("node-1", 1, 2);
    let opposites: Vec<_> = TRUE.iter().map(|expression| format!("!({expression})")).collect();
    // The scheduler refuses this only if every one of them is false.
    fixture.ask("none", &[fixture.requested(1, &[&opposites.join(" || ")])]);
    fixture.diagnosed("none", &[Says::Code(Code::NoDeviceMatches)]).await;
    fixture.refused("none", "cannot allocate all claims").await;

    for expression in TRUE {
        fixture.counted(fixture.requested(1, &[expression]), "Matches 2 devices, 2 free").await;
    }
    fixture.ask("all", &[fixture.requested(2, TRUE)]);
    assert_eq!(fixture.allocated("all").await.len(), 2);
}
