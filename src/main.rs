fn main() -> std::process::ExitCode {
    corehill::cli::main()
}
