//! The arithmetic: matrix products in int16 and f32, and the vectorised steps between them.

pub(crate) mod attention;
pub(crate) mod float;
pub(crate) mod int16;
pub(crate) mod rows;
#[cfg(target_arch = "x86_64")]
mod x86;

use lexent_sdk::{Error, Result, Settings};

/// An element-wise function, such as an activation, that is applied to a product in place.
pub(crate) type Finish = fn(&mut [f32]);

/// How matrix products are computed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Kernel {
    Int16(int16::Isa),
    Float,
}

impl Kernel {
    /// The kernel that the settings force, or else the fastest that this CPU has.
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let (vnni, avx2) = (int16::Isa::vnni().map(Self::Int16), int16::Isa::avx2().map(Self::Int16));
        let fastest = vnni.or(avx2).or(Some(Self::Float));
        let choices = [("auto", fastest), ("avx512-vnni", vnni), ("avx2", avx2), ("f32", Some(Self::Float))];
        let kernel = settings.choice("kernel", &choices)?.unwrap_or(fastest);
        kernel.ok_or_else(|| Error::Invalid("this CPU lacks the instructions of that `kernel`; use `auto`".into()))
    }

    /// Kernels of one precision share a packed file.
    pub fn precision(self) -> &'static str {
        match self {
            Self::Int16(_) => "int16",
            Self::Float => "f32",
        }
    }
}
