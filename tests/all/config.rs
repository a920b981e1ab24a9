//! Mistakes in the config file. `refused_starts.rs` has the configs that do not fit the stored data.

use corehill::config::Config;

use crate::support::assert_contains;

#[test]
fn a_mistake_in_the_config_is_named() {
    for (text, message) in [
        (
            "[limits]\nsubmissions_per_day = 1",
            "unknown field `submissions_per_day`",
        ),
        (
            "[hills.x]\npreset = 'diversity'\nslot = 3",
            "unknown field `slot`",
        ),
        ("[hills.diversity]\nrule = 'best'", "unknown variant `best`"),
        ("[hills.diversity]\ndistance = 3", "the distance is 1 or 2"),
        (
            "[hills.diversity]\nslots = 0",
            "in [hills.diversity]: slots must be",
        ),
        (
            "[hills.nano]\ncore_size = 100000",
            "line 2 (core_size): the number must be from 0 to 65535",
        ),
        (
            "[hills.nano]\nfights = 3",
            "`fights` needs a seeded schedule",
        ),
        (
            "[hills.nano]\nschedule = 'every-placement'\nrounds = 3",
            "takes no `rounds`",
        ),
        ("[hills.nano]\nmelee = 'W/S'", "at most 35 slots"),
        ("[hills.nano]\nmelee = 'W/S'\nslots = 4", "set `rounds`"),
        ("url = 'https://example.org/hill'", "no path"),
        ("[hills.friday]", "`friday` is no preset"),
        ("[hills.'A B']", "a key is"),
    ] {
        let error = Config::parse(text).unwrap_err();

        assert_contains(&format!("{error:#}"), message);
    }
}
