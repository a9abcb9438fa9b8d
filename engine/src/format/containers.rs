//! The table of containers.

use crate::base::error::Result;
use crate::format::container::{Container, OpenRequest};
use crate::format::fsb::file::FsbFile;
use crate::format::fsb5::file::Fsb5File;
use crate::format::loose::LooseFile;
use crate::format::refusal::refusal;
use crate::format::wii::WiiFile;

type Opener = fn(&OpenRequest) -> Result<Option<Box<dyn Container>>>;

/// Tried in this order. FSB is last, because an encrypted bank has no recognisable magic.
const CONTAINERS: &[Opener] =
    &[opener::<WiiFile>, opener::<Fsb5File>, opener::<LooseFile>, opener::<FsbFile>];

fn opener<C: Container>(request: &OpenRequest) -> Result<Option<Box<dyn Container>>> {
    Ok(C::open(request)?.map(|container| Box::new(container) as _))
}

/// Opens the bytes in the first format that recognises them.
pub(crate) fn open_container(request: &OpenRequest) -> Result<Box<dyn Container>> {
    let opened = CONTAINERS.iter().find_map(|open| open(request).transpose());
    opened.unwrap_or_else(|| Err(refusal(&request.source)))
}
