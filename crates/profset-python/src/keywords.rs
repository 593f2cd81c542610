//! Keywords as options. They go through the command line's own parser, so that both have one
//! definition, one validation and the same messages.

use std::any::TypeId;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand};
use profset::report::ReportOptions;
use profset::sample::SampleOptions;
use profset::{Money, ReadOptions, Request, Share};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};
use serde_json::{Value, json};

use crate::errors::{UsageError, internal};

fn definition() -> Command {
    let others = [
        ReadOptions::augment_args(Command::new("read")),
        ReportOptions::augment_args(Command::new("report")),
        SampleOptions::augment_args(Command::new("sample")),
    ];
    let all = Request::augment_subcommands(Command::new("profset")).subcommands(others);
    all.no_binary_name(true).disable_help_flag(true).disable_help_subcommand(true)
}

/// The options of `read`, `report` or `sample`.
pub(crate) fn options<T: FromArgMatches>(
    command: &str,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<T> {
    let matches = parse(command, keywords)?;
    T::from_arg_matches(matches.subcommand().map_or(&matches, |(_, own)| own)).map_err(internal)
}

/// An analysis.
pub(crate) fn request(command: &str, keywords: &Bound<'_, PyDict>) -> PyResult<Request> {
    Request::from_arg_matches(&parse(command, keywords)?).map_err(internal)
}

fn parse(command: &str, keywords: &Bound<'_, PyDict>) -> PyResult<ArgMatches> {
    // Building the parser takes longer than a small analysis does.
    static DEFINITION: LazyLock<Command> = LazyLock::new(definition);
    static PARSER: LazyLock<Mutex<Command>> = LazyLock::new(|| Mutex::new(DEFINITION.clone()));
    let own = DEFINITION.find_subcommand(command).ok_or_else(|| internal("no such command"))?;
    let mut words = vec![command.to_owned()];
    for (name, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
        let name = name.extract::<String>()?;
        let long = name.replace('_', "-");
        let Some(arg) = own.get_arguments().find(|arg| arg.get_long() == Some(&long)) else {
            return Err(PyTypeError::new_err(format!("{command}() has no keyword {name:?}")));
        };
        match arg.get_action() {
            ArgAction::SetTrue => words.extend(value.is_truthy()?.then(|| format!("--{long}"))),
            ArgAction::Append => {
                words.extend(texts(&name, &value)?.iter().map(|v| format!("--{long}={v}")))
            }
            _ => {
                let between = if long == "during" { ".." } else { "," };
                words.push(format!("--{long}={}", texts(&name, &value)?.join(between)));
            }
        }
    }
    let parsed =
        PARSER.lock().unwrap_or_else(PoisonError::into_inner).try_get_matches_from_mut(words);
    parsed.map_err(|error| {
        // The lines after the first blank one tell how to call the program.
        let message = error.to_string();
        let cause = message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        UsageError::new_err(cause.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}

/// A value as it would be typed: each member of a collection, or `key=value` for a mapping.
pub(crate) fn texts(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    if value.is_instance_of::<PyBool>() {
        return Err(PyTypeError::new_err(format!("{name} takes a value, not True or False")));
    }
    if let Ok(mapping) = value.cast::<PyDict>() {
        let mut pairs = Vec::new();
        for (key, values) in mapping {
            let values =
                if values.is_instance_of::<PyBool>() { values.str()?.into_any() } else { values };
            pairs.extend(texts(name, &values)?.iter().map(|value| format!("{key}={value}")));
        }
        return Ok(pairs);
    }
    match value.try_iter() {
        Ok(members) if !value.is_instance_of::<PyString>() => {
            members.map(|member| member?.str()?.extract()).collect()
        }
        _ if value.hasattr("total_seconds")? => {
            Ok(vec![format!("{:.0}s", value.call_method0("total_seconds")?.extract::<f64>()?)])
        }
        _ => Ok(vec![value.str()?.extract()?]),
    }
}

/// Every command and its options as JSON, from which the typed methods are written.
#[pyfunction]
pub(crate) fn describe() -> String {
    let command = |command: &Command| {
        let options: Vec<_> =
            command.get_arguments().filter(|arg| !arg.is_hide_set()).map(option).collect();
        json!({
            "name": command.get_name(),
            "about": command.get_about().map(ToString::to_string),
            "examples": command.get_after_help().map(ToString::to_string),
            "options": options,
        })
    };
    definition().get_subcommands().map(command).collect::<Value>().to_string()
}

fn option(arg: &Arg) -> Value {
    let kind = arg.get_value_parser().type_id();
    let is_any = |types: &[TypeId]| types.iter().any(|&id| kind == id);
    let kind = match arg.get_action() {
        ArgAction::SetTrue => "flag",
        _ if is_any(&[TypeId::of::<u32>(), TypeId::of::<u64>(), TypeId::of::<usize>()]) => {
            "integer"
        }
        _ if is_any(&[TypeId::of::<f64>(), TypeId::of::<Money>()]) => "number",
        _ if is_any(&[TypeId::of::<Share>()]) => "share",
        _ if is_any(&[TypeId::of::<PathBuf>()]) => "path",
        _ => "text",
    };
    let choices: Vec<_> =
        arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    json!({
        "name": arg.get_long(),
        "help": arg.get_help().map(ToString::to_string),
        "kind": kind,
        "value_name": arg.get_value_names().map(|names| names[0].as_str()),
        "choices": choices,
        "repeats": matches!(arg.get_action(), ArgAction::Append),
    })
}
