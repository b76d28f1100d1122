//! Uses every public item as a program would. What is here must keep compiling and passing.

use profscope_core::{Analyzer, Costs, FunctionChange, FunctionCost, Problem, Result};

#[test]
fn runs_add_up_to_the_last_digit() -> Result<()> {
    let mut analyzer = Analyzer::new();
    analyzer.add("one", "main;parse 9007199254740993\nmain 1\n")?;
    analyzer.add("two", b"main;parse;parse 2\n".to_vec())?;
    analyzer.add_baseline("old", "main 5\n")?;
    let Costs {
        metric,
        unit,
        decimals,
        total,
        functions,
        ..
    } = analyzer.costs(Some("samples"))?;
    assert_eq!(
        (&*metric, &*unit, decimals, total),
        ("samples", "count", 0, 9007199254740996)
    );
    let row = |FunctionCost {
                   name,
                   self_cost,
                   total_cost,
                   ..
               }| format!("{name} {self_cost} {total_cost}");
    let rows: Vec<_> = functions.into_iter().map(row).collect();
    assert_eq!(
        rows,
        [
            "parse 9007199254740995 9007199254740995",
            "main 1 9007199254740996"
        ]
    );
    Ok(())
}

#[test]
fn real_changes_come_before_noise() -> Result<()> {
    let mut analyzer = Analyzer::default();
    analyzer.add("new", "main;parse 10100\nmain;hash 90\n")?;
    assert!(analyzer.changes(None).is_err());
    analyzer.add_baseline("old", "main;parse 10000\nmain;hash 10\n")?;
    let row = |FunctionChange {
                   name,
                   base,
                   candidate,
                   is_real,
                   ..
               }| (name, base, candidate, is_real);
    let rows: Vec<_> = analyzer.changes(None)?.into_iter().map(row).collect();
    assert_eq!(
        rows,
        [
            ("hash".into(), 10.0, 90.0, true),
            ("parse".into(), 10000.0, 10100.0, false)
        ]
    );
    Ok(())
}

#[test]
fn writing_says_what_was_left_out() -> Result<()> {
    let mut analyzer = Analyzer::new();
    let mut written = Vec::new();
    analyzer.add(
        "run.out",
        "cmd: app\nevents: Ir Dr\nfl=a.c\nfn=main\n3 7 2\nsummary: 7 2\n",
    )?;
    let notices: Vec<Problem> = analyzer.write("folded", Some("Dr"), &mut written)?;
    assert_eq!(written, b"main 2\n");
    assert!(notices[0].to_string().contains("the other metrics"));
    Ok(())
}

#[test]
fn problems_name_their_file() -> Result<()> {
    let mut analyzer = Analyzer::new();
    let error: Box<dyn std::error::Error + Send + Sync> = analyzer.add("empty.prof", "").unwrap_err().into();
    assert!(error.to_string().starts_with("empty.prof: "));
    analyzer.add("run", "a 1\nb 2\nnot a stack\n")?;
    assert!(
        analyzer.notices()[0]
            .to_string()
            .starts_with("run: 1 of 3 lines skipped")
    );
    analyzer.add(
        "run.out",
        "cmd: app\nevents: Ir\nfl=a.c\nfn=main\n3 7\nsummary: 7\n",
    )?;
    assert!(
        analyzer.costs(None).is_err(),
        "samples and instructions do not add up"
    );
    Ok(())
}
