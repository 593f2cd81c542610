use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: profset_cli::Allocator = profset_cli::Allocator;

fn main() -> ExitCode {
    ExitCode::from(profset_cli::run(std::env::args_os()))
}
