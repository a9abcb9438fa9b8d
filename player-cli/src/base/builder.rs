//! Passes optional settings to the engine's builders.

pub trait SetSome: Sized {
    /// Calls `setter` if there is a `value`.
    fn set_some<T>(self, setter: impl FnOnce(Self, T) -> Self, value: Option<T>) -> Self {
        match value {
            Some(value) => setter(self, value),
            None => self,
        }
    }
}

impl<B> SetSome for B {}
