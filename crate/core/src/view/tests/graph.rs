use super::*;

fn whole(size: u32) -> GraphQuery {
    GraphQuery {
        centre: None,
        size,
        including: None,
    }
}

/// Each edge as `CALLER>CALLEE COST`, with `~` for `>` if it is indirect, and then `xCALLS` if those are counted.
pub fn edges(engine: &mut Engine, options: &AnalysisOptions, size: u32) -> Vec<String> {
    let graph = engine.graph(options, &whole(size)).unwrap();
    let name = |index: u32| &graph.nodes[index as usize].subject.name;
    let mut texts = Vec::new();
    for edge in &graph.edges {
        let arrow = if edge.indirect { '~' } else { '>' };
        let cost = edge
            .cost
            .as_ref()
            .map_or("cycle".into(), |it| it.value.exact.to_string());
        let calls = edge
            .calls
            .as_ref()
            .map_or(String::new(), |it| format!(" x{}", it.value.exact));
        texts.push(format!(
            "{}{arrow}{} {cost}{calls}",
            name(edge.caller),
            name(edge.callee)
        ));
    }
    texts.sort();
    texts
}

const PROGRAM: &str = "start;init;main;load;read 30\nstart;init;main;run;step;add 60\nstart;init;main;log 1";

#[test]
fn the_whole_graph_passes_over_functions_that_only_hand_cost_on() {
    assert_eq!(
        edges(&mut viewing(PROGRAM), &AnalysisOptions::default(), 4),
        ["main~add 60", "main~read 30", "start~main 91"]
    );
}

#[test]
fn a_side_branch_is_drawn_even_if_no_function_in_it_stands_out() {
    let mut stacks = String::new();
    for (outer, inner) in (0..4).flat_map(|outer| (0..4).map(move |inner| (outer, inner))) {
        stacks += &format!("main;print;p{outer};leaf{inner} 20\n");
    }
    stacks += "main;parse;a 18\nmain;parse;b 30\n";
    let edges = edges(&mut viewing(&stacks), &AnalysisOptions::default(), 6);
    assert!(edges.iter().any(|edge| edge.ends_with("parse 48")), "{edges:?}");
}

#[test]
fn the_whole_graph_takes_in_one_more_function() {
    let mut engine = viewing(PROGRAM);
    let query = GraphQuery {
        including: Some(key(&mut engine, "log")),
        ..whole(4)
    };
    let graph = engine.graph(&AnalysisOptions::default(), &query).unwrap();
    assert_eq!(graph.nodes[4].subject.name, "log");
    assert_eq!(
        graph.left_out.unwrap(),
        "5 of 9 functions; the rest hold 0% of self cost"
    );
}

#[test]
fn a_stack_counts_once_on_an_edge_however_often_it_takes_it() {
    assert_eq!(
        edges(
            &mut viewing("main;f;f;f 5\nmain;f 2"),
            &AnalysisOptions::default(),
            9
        ),
        ["f>f 5", "main>f 7"]
    );
}
