//! The events that are read, and the metrics that they have costs in. All others are skipped.

use crate::profile::{Certainty, Metric};

/// What is counted. A recording has each of these that it has events for, in this order.
#[derive(Clone, Copy, PartialEq)]
pub enum Counted {
    Samples,
    /// These threads mostly wait for input, so they are never added to the others.
    NativeSamples,
    Cpu,
    WallSamples,
    SampledBytes,
    /// The older events of allocation measure the same bytes as the sampled ones.
    TlabBytes,
    LockTime,
    ParkTime,
}

impl Counted {
    pub const ALL: [Self; 8] = [
        Self::Samples,
        Self::NativeSamples,
        Self::Cpu,
        Self::WallSamples,
        Self::SampledBytes,
        Self::TlabBytes,
        Self::LockTime,
        Self::ParkTime,
    ];

    /// The metric, in a recording that has so many `events` for it.
    pub fn metric(self, events: u64) -> Metric {
        let weighted = Certainty::Weighted { samples: events };
        let (name, title, unit, certainty) = match self {
            Self::Samples => return Metric::samples(),
            Self::NativeSamples => (
                "native_samples",
                "samples in native code",
                "count",
                Certainty::Samples,
            ),
            Self::Cpu => ("cpu", "CPU time", "nanoseconds", weighted),
            Self::WallSamples => ("wall_samples", "wall-clock samples", "count", Certainty::Samples),
            Self::SampledBytes | Self::TlabBytes => ("alloc_space", "bytes allocated", "bytes", weighted),
            Self::LockTime => (
                "lock_time",
                "time blocked on monitors",
                "nanoseconds",
                Certainty::Unknown,
            ),
            Self::ParkTime => ("park_time", "time parked", "nanoseconds", Certainty::Unknown),
        };
        Metric {
            title: Some(title.into()),
            ..Metric::new(name, unit, certainty)
        }
    }
}

/// What one event costs.
#[derive(Clone, Copy)]
pub enum Cost {
    One,
    /// The number of samples that this field has.
    Count(&'static str),
    /// The bytes that this field has, for which the event is a sample.
    Bytes(&'static str),
    /// The ticks that this field has, for which the event is a sample.
    Period(&'static str),
    /// The event's duration.
    Wait,
}

impl Cost {
    /// The name of the field that has the cost; empty if none does.
    pub fn field(self) -> &'static str {
        match self {
            Self::One => "",
            Self::Count(field) | Self::Bytes(field) | Self::Period(field) => field,
            Self::Wait => "duration",
        }
    }
}

/// What is taken from the events of a type.
#[derive(Clone, Copy)]
pub enum Use {
    /// A cost, with the label `class` from the field of this name, if that is not empty.
    Cost(Counted, Cost, &'static str),
    /// A setting of the recording.
    Setting,
    /// The program's command line.
    Command,
    /// How many samples of CPU time were lost.
    LostSamples,
    /// How many bytes of events were lost.
    LostBytes,
}

/// The name of the type of [`Counted::Samples`].
pub const EXECUTION_SAMPLE: &str = "jdk.ExecutionSample";

impl Use {
    /// The use of the events of the type called `name`, if they have any.
    pub fn of(name: &str) -> Option<Self> {
        Some(match name {
            EXECUTION_SAMPLE => Self::Cost(Counted::Samples, Cost::One, ""),
            "jdk.NativeMethodSample" => Self::Cost(Counted::NativeSamples, Cost::One, ""),
            "jdk.CPUTimeSample" => Self::Cost(Counted::Cpu, Cost::Period("samplingPeriod"), ""),
            "profiler.WallClockSample" => Self::Cost(Counted::WallSamples, Cost::Count("samples"), ""),
            "jdk.ObjectAllocationSample" => {
                Self::Cost(Counted::SampledBytes, Cost::Bytes("weight"), "objectClass")
            }
            "jdk.ObjectAllocationInNewTLAB" => {
                Self::Cost(Counted::TlabBytes, Cost::Bytes("tlabSize"), "objectClass")
            }
            "jdk.ObjectAllocationOutsideTLAB" => {
                Self::Cost(Counted::TlabBytes, Cost::Bytes("allocationSize"), "objectClass")
            }
            "jdk.JavaMonitorEnter" => Self::Cost(Counted::LockTime, Cost::Wait, "monitorClass"),
            "jdk.ThreadPark" => Self::Cost(Counted::ParkTime, Cost::Wait, "parkedClass"),
            "jdk.ActiveSetting" => Self::Setting,
            "jdk.JVMInformation" => Self::Command,
            "jdk.CPUTimeSamplesLost" => Self::LostSamples,
            "jdk.DataLoss" => Self::LostBytes,
            _ => return None,
        })
    }
}
