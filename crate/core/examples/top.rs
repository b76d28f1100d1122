//! Prints the ten hottest functions: `cargo run --example top -- PROFILE... [BINARY...]`

use profscope_core::Analyzer;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut analyzer = Analyzer::new();
    for path in std::env::args().skip(1) {
        analyzer.add(&path, std::fs::read(&path)?)?;
    }
    for notice in analyzer.notices() {
        eprintln!("{notice}");
    }
    let costs = analyzer.costs(None)?;
    println!("{}: {} ({})", costs.metric, costs.total, costs.unit);
    for function in costs.functions.iter().take(10) {
        println!(
            "{:>14} {:>14}  {}",
            function.self_cost,
            function.total_cost,
            function.name.escape_debug()
        );
    }
    Ok(())
}
