//! Browsers send a host's cookies to all its ports, so a forward would hand the console's own to the pod.

const HEADER: &[u8] = b"\nCookie:";

/// Overwrites one cookie in what a browser sends, however that is cut into chunks. No byte is held back, added or dropped.
#[derive(Clone)]
pub struct CookieEraser {
    /// With the space that precedes it. It also begins the name of a frame's cookie.
    name: Vec<u8>,
    place: Place,
}

/// With the number of bytes that match the header, or the name, so far.
#[derive(Clone, Copy)]
enum Place {
    Elsewhere(usize),
    InHeader(usize),
    InCookie,
}

impl CookieEraser {
    pub fn new(name: &str) -> Self {
        Self { name: format!(" {name}").into_bytes(), place: Place::Elsewhere(0) }
    }

    pub fn erase(&mut self, chunk: &mut [u8]) {
        for byte in chunk {
            // The first byte of each pattern occurs in it only once.
            let matched = |pattern: &[u8], so_far: usize| {
                if pattern[so_far] == *byte { so_far + 1 } else { usize::from(pattern[0] == *byte) }
            };
            self.place = match (self.place, *byte) {
                (_, b'\n') => Place::Elsewhere(1),
                (Place::Elsewhere(so_far), _) => match matched(HEADER, so_far) {
                    all if all == HEADER.len() => Place::InHeader(0),
                    some => Place::Elsewhere(some),
                },
                (Place::InHeader(so_far), _) => match matched(&self.name, so_far) {
                    all if all == self.name.len() => Place::InCookie,
                    some => Place::InHeader(some),
                },
                (Place::InCookie, b';' | b'\r') => Place::InHeader(0),
                (Place::InCookie, b'=') => Place::InCookie,
                (Place::InCookie, _) => {
                    *byte = b'x';
                    Place::InCookie
                }
            };
        }
    }
}

#[test]
fn only_the_named_cookie_of_a_request_is_erased() {
    let sent = "GET / HTTP/1.1\r\nCookie: own_1=ab; a=own_1; own_1_framed=c=\r\nNote: own_1=d\r\n\r\n own_1=e\nCookie: own_2=f\r\n";
    let wanted = sent.replace("own_1=ab", "own_1=xx").replace("own_1_framed=c=", "own_1xxxxxxx=x=");
    for size in 1..=sent.len() {
        let (mut eraser, mut bytes) = (CookieEraser::new("own_1"), sent.repeat(2).into_bytes());
        bytes.chunks_mut(size).for_each(|chunk| eraser.erase(chunk));
        assert_eq!(String::from_utf8(bytes).unwrap(), wanted.repeat(2), "in chunks of {size}");
    }
}
