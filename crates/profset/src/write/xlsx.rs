//! Workbooks.

use super::Destination;
pub(super) struct XlsxWriter;
impl XlsxWriter {
    #[allow(clippy::new_ret_no_self)]
    pub(super) fn new(to: &mut Destination) -> super::text::TextWriter<'_> {
        super::text::TextWriter::new(to, super::text::Style::Csv)
    }
}
