//! The statements and commitments that can be explored, and the registered sets of each.

use clap::ValueEnum;
use mpcith::proof::study::Row;
use mpcith::{Backend, Scheme};
use serde::Serialize;

use super::fixed::Fixed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Statement {
    /// AES at degree 2, as in FAEST v1 and FAESTER
    Aes,
    /// The same in Even-Mansour mode
    AesEm,
    /// AES at degree 3, as in FAEST v2
    AesD3,
    /// The same in Even-Mansour mode
    AesEmD3,
    /// AES at degree 7, as in FAEST-d7 and FAEST v3
    AesD7,
    /// The same in Even-Mansour mode
    AesEmD7,
    /// Three rounds of Rain, as in MandaRain-3
    #[value(name = "rain-3")]
    Rain3,
    /// Four rounds of Rain
    #[value(name = "rain-4")]
    Rain4,
    /// A quadratic system over GF(2), as in KuMQuat
    #[value(name = "mq-2")]
    Mq2,
    /// A quadratic system over GF(256)
    #[value(name = "mq-256")]
    Mq256,
    /// Syndrome decoding over GF(256), as in SDitH v1
    SdGf256,
    /// Syndrome decoding over GF(251), as in SDitH v1
    SdP251,
    /// SDitH v1's level-1 code in this tool's format
    SdM242,
    /// Variant 3 of the hypercube paper
    SdM256,
    /// Its variant 1
    SdM1280,
    /// Its variant 2
    SdM1536,
    /// MinRank, as in MiRitH's a sets, on a hypercube
    MinrankA,
    /// MinRank, as in its b sets
    MinrankB,
    /// Regular syndrome decoding: the sets of SDitH v3
    SdRegular,
    /// A quadratic system over GF(16): the sets of MQOM v3
    MqomGf16,
    /// The same over GF(2)
    MqomGf2,
}

impl Statement {
    /// The names of its sets, less their last part and any level before it.
    fn stems(self) -> &'static [&'static str] {
        match self {
            Self::Aes => &["faest-v1", "faester", "faest-ht"],
            Self::AesEm => &["faest-v1-em", "faester-em", "faest-ht-em"],
            Self::AesD3 => &["faest-v2"],
            Self::AesEmD3 => &["faest-v2-em"],
            Self::AesD7 => &["faest-v3", "faest-d7", "faester-d7"],
            Self::AesEmD7 => &["faest-v3-em"],
            Self::Rain3 => &["mandarain-3"],
            Self::Rain4 => &["mandarain-4"],
            Self::Mq2 => &["kumquat-2"],
            Self::Mq256 => &["kumquat-256"],
            Self::SdGf256 => &["sdith-v1-gf256"],
            Self::SdP251 => &["sdith-v1-p251"],
            Self::SdM242 => &["sdith-m242", "sdith-ht-m242"],
            Self::SdM256 => &["sdith-m256"],
            Self::SdM1280 => &["sdith-m1280"],
            Self::SdM1536 => &["sdith-m1536"],
            Self::MinrankA => {
                &["mirith-hypercube-ia", "mirith-hypercube-iiia", "mirith-hypercube-va"]
            }
            Self::MinrankB => {
                &["mirith-hypercube-ib", "mirith-hypercube-iiib", "mirith-hypercube-vb"]
            }
            Self::SdRegular => &["sdith-v3", "sdith-v3-short", "sdith-v3-fast"],
            Self::MqomGf16 => &["mqom-v3-gf16-fast", "mqom-v3-gf16-short"],
            Self::MqomGf2 => &["mqom-v3-gf2-shorter"],
        }
    }

    /// The registered sets that prove it at a level.
    pub fn sets(self, level: u8, backend: Backend) -> Vec<Scheme> {
        let proves = |set: &Scheme| {
            let name = set.name().replace(&format!("-l{level}-"), "-");
            name.rsplit_once('-').is_some_and(|(stem, _)| self.stems().contains(&stem))
        };
        let sets = Scheme::all().filter(|set| set.level() == level).filter(proves);
        sets.map(|set| set.with_backend(backend)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trees {
    /// A GGM tree for each vector
    Ggm,
    /// All vectors interleaved in one tree
    Bavc,
    /// A half-tree for each vector
    HalfTree,
}

impl Trees {
    pub const ALL: [Self; 3] = [Self::Ggm, Self::Bavc, Self::HalfTree];

    pub fn of(set: Scheme) -> Self {
        match Row::of(set) {
            Some(Row { t_open: Some(_), .. }) => Self::Bavc,
            _ if Fixed::of(set).is_some_and(|fixed| fixed.t_open.is_some()) => Self::Bavc,
            _ if set.family().ends_with("-ht") || set.name().ends_with("-ct") => Self::HalfTree,
            _ => Self::Ggm,
        }
    }
}

/// A value as the command line spells it.
pub fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is skipped").get_name().into()
}
