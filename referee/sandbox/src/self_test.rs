//! Finding the best tier by trying each on a real program. What a kernel says it has proves little.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use referee_protocols::{Exit, Grants, Limits, SandboxMode, Tier};

use crate::{Confinement, ExitReason, Launch, SandboxPool, SetupError, machine, os};

/// Names the best tier to try, so that a lesser one can be tested on a machine that has them all.
const CEILING_VARIABLE: &str = "REFEREE_BEST_TIER";

const PROBE: &str = "#!/bin/sh
echo >\"$TMPDIR/probe\" && (echo >probe.out) || exit 1
if (read -r line <\"$1\") 2>/dev/null; then echo exposed; else echo hidden; fi
";

/// The tier that this machine gives, and why it gives no better.
pub struct Findings {
    pub tier: Tier,
    refusals: Vec<(Tier, String)>,
}

impl Findings {
    pub fn gather(sandbox: SandboxMode) -> Result<Findings, SetupError> {
        let tiers: &[Tier] = if sandbox == SandboxMode::Off {
            &[Tier::Off]
        } else {
            &[Tier::Full, Tier::NoNamespaces, Tier::Basic]
        };
        let ceiling = std::env::var(CEILING_VARIABLE).ok();
        let ceiling = tiers
            .iter()
            .copied()
            .find(|tier| Some(tier.name()) == ceiling.as_deref())
            .unwrap_or(Tier::Full);
        machine::raise_soft_limits()?;
        let runtime = machine::async_runtime()?;
        let mut refusals = Vec::new();
        for &tier in tiers {
            let trial = if tier > ceiling {
                Err(io::Error::other(format!("{CEILING_VARIABLE} forbids it")))
            } else {
                runtime.block_on(try_tier(tier))
            };
            match trial {
                Ok(()) => return Ok(Findings { tier, refusals }),
                Err(error) if tier <= Tier::Basic || machine::is_shortage(&error) => {
                    let folder = std::env::temp_dir();
                    return Err(error).map_err(SetupError::during(format!(
                        "run a program in {} (TMPDIR can name another folder)",
                        folder.display()
                    )));
                }
                Err(error) => refusals.push((tier, error.to_string())),
            }
        }
        Err(SetupError::Unsuitable(
            "no way to run programs was found".to_owned(),
        ))
    }

    /// What is missing from a lesser tier, and how to get it.
    pub fn explain(&self) -> String {
        let why: Vec<String> = self
            .refusals
            .iter()
            .map(|(tier, why)| format!("{}: {why}", tier.name()))
            .collect();
        let exposure = match self.tier {
            Tier::Full => return "this machine gives the full tier of confinement.".to_owned(),
            Tier::NoNamespaces if os::can_contain_signals() => {
                "can see which files and processes exist, and have no shared memory"
            }
            Tier::NoNamespaces => {
                "can see which files and processes exist, can signal your other processes, and have no shared memory"
            }
            Tier::Basic | Tier::Off => {
                "can read and change your files, use the network and signal your processes"
            }
        };
        format!(
            "this machine gives only the {} tier of confinement ({}). Engines {exposure}. The full tier needs Linux with \
             unprivileged user namespaces: on Ubuntu ask for `sysctl kernel.apparmor_restrict_unprivileged_userns=0`, and in \
             Docker for `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.",
            self.tier.name(),
            why.join("; "),
        )
    }
}

/// The probe must run from its private folder and write there. When confined, it must fail to read
/// a file outside.
async fn try_tier(tier: Tier) -> io::Result<()> {
    let outside = tempfile::NamedTempFile::new()?;
    fs::write(&outside, "secret\n")?;
    fs::set_permissions(&outside, fs::Permissions::from_mode(0o644))?;

    let mut sandboxes = SandboxPool::new(Confinement {
        tier,
        grants: Grants::default(),
        secrets: Vec::new(),
    });
    let mut sandbox = sandboxes.take(&[], Limits::default()).await?;
    let probe = sandbox.folder().join("probe");
    fs::write(&probe, PROBE)?;
    fs::set_permissions(&probe, fs::Permissions::from_mode(0o755))?;
    let (mut report, output) = io::pipe()?;
    let streams = [
        File::open("/dev/null")?.into(),
        output.try_clone()?.into(),
        output.into(),
    ];
    sandbox.launch(Launch {
        argv: vec!["./probe".to_owned(), outside.path().display().to_string()],
        env: Vec::new(),
        streams,
    })?;
    let exit_reason = tokio::time::timeout(Duration::from_secs(30), sandbox.ended()).await??;
    sandbox.stop().await?;

    let mut said = String::new();
    report.read_to_string(&mut said)?;
    match (exit_reason, said.trim()) {
        (ExitReason::Exited(Exit::Code(0)), "hidden") => Ok(()),
        (ExitReason::Exited(Exit::Code(0)), "exposed") if tier <= Tier::Basic => Ok(()),
        (ExitReason::Exited(Exit::Code(0)), "exposed") => {
            Err(io::Error::other("a test program could read a private file"))
        }
        (ExitReason::Unlaunchable(why), _) => Err(io::Error::other(why)),
        (_, said) => Err(io::Error::other(format!("a test program failed: {said}"))),
    }
}
