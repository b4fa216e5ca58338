//! Shell completions and manual pages, both made from the argument definitions.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::destination::{self, Content, Destination, Rules};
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
    match &args.dir {
        Some(directory) => write_pages(directory),
        None => cx.out.data(page(Cli::command())?.1),
    }
}

/// The name and the contents of a command's page.
fn page(command: clap::Command) -> Result<(String, Vec<u8>)> {
    let (man, mut page) = (clap_mangen::Man::new(command), Vec::new());
    man.render(&mut page).map_err(Error::new)?;
    Ok((man.get_filename(), page))
}

fn write_pages(directory: &Path) -> Result<()> {
    std::fs::create_dir_all(directory).map_err(|error| Error::io("write", directory, &error))?;
    let mut tool = Cli::command().disable_help_subcommand(true);
    tool.build();
    let rules = Rules { content: Content::Public, force: true, others: &[] };
    let (mut commands, mut pages) = (vec![tool], Vec::new());
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands().filter(|sub| !sub.is_hide_set()).cloned());
        let (name, page) = page(command)?;
        pages.push((Destination::derived(&directory.join(name), rules)?, page));
    }
    destination::write_all(&pages.iter().map(|(to, page)| (to, &page[..])).collect::<Vec<_>>())
}
