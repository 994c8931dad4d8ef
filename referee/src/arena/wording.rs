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
