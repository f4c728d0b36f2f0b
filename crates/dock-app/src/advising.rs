//! Gathering what advice is given from.

use std::sync::Arc;

use dock_advice::facts::Facts;
use dock_rules::calendar::Calendar;
use dock_rules::holdings::Holdings;
use dock_rules::mandate::Mandate;
use dock_rules::stated::StatedRule;
use jiff::Timestamp;

use crate::{Catalogue, Desk};

/// Its own copy of a desk's facts, so that the desk can go on being used beside it.
pub(crate) struct Adviser<'a> {
    pub catalogue: Arc<Catalogue>,
    calendar: &'a Calendar,
    mandate: &'a Mandate,
    stated_rules: Vec<StatedRule>,
    now: Timestamp,
}

impl<'a> Adviser<'a> {
    pub fn at(desk: &Desk<'a, '_>, mandate: &'a Mandate) -> Self {
        let (app, stated_rules) = (desk.app, desk.kitchen.profile.stated_rules.clone());
        Self { catalogue: app.catalogue(), calendar: &app.settings.calendar, mandate, stated_rules, now: desk.now }
    }

    pub fn facts<'f>(&'f self, holdings: &'f Holdings<'f>) -> Facts<'f> {
        let Self { catalogue, calendar, mandate, stated_rules, now } = self;
        Facts { now: *now, calendar, catalogue, mandate, stated_rules, holdings }
    }
}
