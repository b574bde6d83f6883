//! The keys of `init.yml` that make a task interactive, or give it a grader.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::checker::without_headers;
use super::{INIT, Node};
use crate::program::Graders;
use crate::testset::keys::Harmless;
use crate::testset::{
    Files, Interaction, InteractorProtocol, MOST_COPIES, Task, TestSet, Unit, Wiring, interactor_at,
};

/// The interactor's own limits and language, and what the contestant is told.
const HARMLESS: Harmless =
    "feedback lang memory_limit compiler_time_limit preprocessing_time unbuffered";

/// `interactive`, or VNOJ's `communication`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Bridge {
    files: Value,
    #[serde(rename = "type")]
    kind: Option<String>,
    args_format_string: Option<String>,
    manager: Option<Box<Bridge>>,
    num_processes: Option<u32>,
    signature: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Signature {
    entry: String,
    header: String,
    allow_main: bool,
}

pub fn read(init: &Node, files: &Files, set: &mut TestSet) -> Result<()> {
    let mut signature = init.signature_grader.clone();
    if !init.interactive.is_null() {
        let bridge = set.doubts.part(INIT, &init.interactive, HARMLESS)?;
        set.settings.task = Some(Task::Interactive(interactor(&bridge, files)?));
    } else if !init.communication.is_null() {
        let bridge: Bridge = set.doubts.part(INIT, &init.communication, HARMLESS)?;
        set.settings.task = Some(Task::Interactive(manager(&bridge, files)?));
        signature = bridge.signature;
    }
    if !signature.is_null() {
        let stated: Signature = set.doubts.part(INIT, &signature, "")?;
        let header = files.on_disk(&stated.header)?;
        set.settings.graders = Some(Graders {
            files: vec![files.on_disk(&stated.entry)?, header.clone()],
            signature: Some(header),
        });
        if stated.allow_main {
            set.doubts.unheeded(INIT, "`allow_main`");
        }
    }
    Ok(())
}

fn interactor(bridge: &Bridge, files: &Files) -> Result<Interaction> {
    const WITH_LOG: [&str; 3] = ["{input_file}", "{output_file}", "{answer_file}"];
    const WITHOUT_LOG: [&str; 2] = ["{input_file}", "{answer_file}"];
    let usual: &[_] = match bridge.kind.as_deref().unwrap_or("default") {
        "testlib" => &WITH_LOG,
        "default" | "coci" => &WITHOUT_LOG,
        other => bail!("Whittle cannot call an interactor of type {other}"),
    };
    let words = match &bridge.args_format_string {
        Some(stated) => Vec::from_iter(stated.split_whitespace()),
        None => usual.to_vec(),
    };
    ensure!(
        WITH_LOG.starts_with(&words) || words == WITHOUT_LOG,
        "Whittle cannot call an interactor with this `args_format_string`"
    );
    Ok(Interaction {
        unit: Some(Unit::Points),
        keeps_log: words != WITHOUT_LOG,
        ..interactor_at(files, InteractorProtocol::Testlib, &only_source(bridge)?)?
    })
}

fn manager(bridge: &Bridge, files: &Files) -> Result<Interaction> {
    let (Some(manager), Some("cms")) = (&bridge.manager, bridge.kind.as_deref()) else {
        bail!("Whittle follows `communication` only with a `manager` and `type: cms`");
    };
    Ok(Interaction {
        copies: bridge.num_processes.unwrap_or(1).clamp(1, MOST_COPIES),
        wiring: Some(Wiring::Standard),
        ..interactor_at(files, InteractorProtocol::Cms, &only_source(manager)?)?
    })
}

fn only_source(bridge: &Bridge) -> Result<String> {
    let mut sources = without_headers(&bridge.files);
    ensure!(
        sources.len() == 1,
        "the interactor must be one source file, with any headers"
    );
    Ok(sources.remove(0))
}
