//! The two ends of a stream of any length. A compiler's first error is at the start; a crash's
//! cause is near the end, or above a long backtrace.

#[derive(Default)]
pub struct StreamEnds {
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl StreamEnds {
    const KEPT: usize = 16 << 10;

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let room = Self::KEPT - self.head.len();
        self.head.extend(&bytes[..room.min(bytes.len())]);
        self.tail.extend(bytes);
        if self.tail.len() > 4 * Self::KEPT {
            self.tail.drain(..self.tail.len() - Self::KEPT);
        }
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn tail(&self) -> &[u8] {
        &self.tail[self.tail.len().saturating_sub(Self::KEPT)..]
    }
}
