use super::*;

#[test]
fn percentages_stay_relative_to_the_unfiltered_total() {
    let filters = vec![Filter {
        action: Action::Focus,
        target: Target::Pattern("b".into()),
    }];
    let mut engine = viewing("a;b 1\na;c 3");
    let options = AnalysisOptions {
        stacks: StackOptions {
            filters,
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    assert_eq!(rows(&mut engine, &options)[0].total.value.percent, "25.0%");
    assert_eq!(
        engine.summary(&options).unwrap().showing.unwrap(),
        "showing 25% of total"
    );
}

#[test]
fn system_code_gives_its_cost_to_the_program() {
    let options = AnalysisOptions {
        stacks: StackOptions {
            hide_system_code: true,
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    assert_eq!(
        outline(
            &mut viewing("_start;main;std::sort;less 2\n_start;main;std::sort 3"),
            &options,
            &whole_tree(false)
        ),
        "main=5 .less=2"
    );
}

#[test]
fn instantiations_merge_only_when_asked() {
    let mut engine = viewing("V<int>::f(int) 1\nV<char>::f(char) 2");
    assert_eq!(
        lines(&rows(&mut engine, &AnalysisOptions::default())),
        ["V<char>::f 2/2", "V<int>::f 1/1"]
    );
    assert_eq!(
        lines(&rows(
            &mut engine,
            &AnalysisOptions {
                pairing: PairingOptions {
                    merge_instantiations: true,
                    ..Default::default()
                },
                ..AnalysisOptions::default()
            }
        )),
        ["V<…>::f 3/3"]
    );
}

#[test]
fn threads_are_grouped_and_idle_ones_can_be_left_out() {
    let mut engine = viewing(
        "Thread: 1 (pool-1) - 10 samples\n\n+ 100.00% run\n  + 100.00% pthread_cond_wait\n\n\
         Thread: 2 (pool-2) - 10 samples\n\n+ 100.00% run\n  + 60.00% crunch\n  + 40.00% pthread_cond_wait\n",
    );
    let contexts = engine.contexts(&AnalysisOptions::default()).unwrap();
    let threads: Vec<_> = contexts.groups[0]
        .threads
        .iter()
        .map(|thread| (thread.label.as_str(), thread.waiting, thread.idle))
        .collect();
    assert_eq!(
        (contexts.groups[0].name.as_str(), threads),
        (
            "pool",
            vec![("pool-2 (2)", 0.4, false), ("pool-1 (1)", 1.0, true)]
        )
    );
    let working = AnalysisOptions {
        samples: SampleOptions {
            hide_idle_threads: true,
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    assert_eq!(
        engine.summary(&working).unwrap().total.value.exact.to_string(),
        "10"
    );
    let error = engine
        .summary(&AnalysisOptions {
            samples: SampleOptions {
                thread_pattern: Some("io".into()),
                ..Default::default()
            },
            ..AnalysisOptions::default()
        })
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "no thread matches io\nThe threads are: pool-1 (1), pool-2 (2)."
    );
}
