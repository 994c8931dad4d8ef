//! Times, as pages, receipts and messages give them.

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// "Mon 1 Mar 2027, 23:59:00 (UTC-05:00)".
pub(super) fn time(at: Timestamp, zone: &TimeZone) -> String {
    let local = at.to_zoned_datetime(zone.clone());
    local
        .strftime("%a %-d %b %Y, %H:%M:%S (UTC%:z)")
        .to_string()
}

/// "1 Mar, 23:59".
pub(super) fn short_time(at: Timestamp, zone: &TimeZone) -> String {
    let local = at.to_zoned_datetime(zone.clone());
    local.strftime("%-d %b, %H:%M").to_string()
}

/// "1 Mar".
pub(super) fn day(at: Timestamp, zone: &TimeZone) -> String {
    let local = at.to_zoned_datetime(zone.clone());
    local.strftime("%-d %b").to_string()
}
