//! Shell completions and manual pages, both made from the argument definitions.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::error::{Error, Result};
use crate::{Cli, Context};

#[derive(clap::Args)]
#[command(after_help = "Example:
  mpcith-sign completions bash > ~/.local/share/bash-completion/completions/mpcith-sign")]
pub struct CompletionsArgs {
    shell: Shell,
}

pub fn completions(args: &CompletionsArgs, cx: &Context) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "mpcith-sign", &mut script);
    cx.out.data(script)
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign man | man -l -
  mpcith-sign man --dir ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write mpcith-sign.1 and a page for each subcommand into this directory
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

pub fn man(args: &ManArgs, cx: &Context) -> Result<()> {
    if let Some(dir) = &args.dir {
        return std::fs::create_dir_all(dir)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), dir))
            .map_err(|error| Error::io("write", dir, &error));
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(Cli::command()).render(&mut page).map_err(Error::new)?;
    cx.out.data(page)
}
