use std::os::unix::fs::PermissionsExt;

use dock_proof::digest::to_json;
use dock_proof::keys::SigningKey;

use crate::harness::Site;

#[test]
fn a_flag_wins_over_a_variable_which_wins_over_the_file() {
    let mut site = Site::embedded();
    site.file(
        "dock.toml",
        "data = \"from-file\"\nclosed_days = [2027-12-31]\ndelivery_days = [\"mon\", \"sat\"]\nlead_days = 2\n",
    );
    site.cli(&["kitchen", "list"]);
    site.set("DOCK_DATA", "from-variable");
    site.cli(&["kitchen", "list"]);
    site.cli(&["kitchen", "list", "--data", "from-flag"]);
    for folder in ["from-file", "from-variable", "from-flag"] {
        let mode = site.folder().join(folder).join("dock.db").metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{folder} is not private");
    }
}

#[test]
fn a_mistyped_setting_is_refused() {
    let site = Site::embedded();
    site.file("dock.toml", "pubilc_url = \"https://dock.example\"\n");
    assert!(site.cli_failure(&["kitchen", "list"]).contains("pubilc_url"));
}

#[test]
fn help_shows_no_secret() {
    let (mut site, key) = (Site::embedded(), SigningKey::generate().private_jwk());
    site.set("DOCK_WHOLESALER_JWK", &to_json(&key));
    site.file("dock.toml", "database_url = \"postgres://dock:hunter2@localhost/dock\"\n");
    let help = site.cli(&["serve", "--help"]);
    assert!(help.contains("DOCK_WHOLESALER_JWK") && !help.contains(&key.d.unwrap()) && !help.contains("hunter2"));
}
