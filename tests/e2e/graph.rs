//! Semantic graphs, and paths through them.

use crate::support::{MORPHOLOGY, Run, Sandbox, fixture};

fn length(sandbox: &Sandbox, arguments: &[&str]) -> Option<usize> {
    sandbox.lexent(&["path", "--json"]).args(arguments).json()["steps"].as_array().unwrap().len().checked_sub(1)
}

#[test]
fn simple_clips_tables_and_ontology_are_read() {
    let sandbox = Sandbox::new();
    sandbox.configure(&[&format!("simple = {{ plugin = 'simple', source = '{}' }}", fixture("simple").display())]);
    assert_eq!(length(&sandbox, &["borgo", "città"]), Some(1));
    assert_eq!(length(&sandbox, &["borgo", "città", "--relations", "isa"]), Some(2));
    assert_eq!(length(&sandbox, &["borgo", "sindaco", "--relations", "Isa"]), None);
    assert_eq!(length(&sandbox, &["borgo", "sindaco", "--types"]), Some(2));
    assert_eq!(sandbox.ranked("lexicon", "un [borgo]"), ["città"]);

    let sizes = &sandbox.lexent(&["path", "a", "b", "--json"]).json()["graphSizes"];
    assert_eq!(
        ["units", "edges", "relations", "types", "taxonomyEdges"].map(|name| sizes[name].as_u64().unwrap()),
        [4, 4, 3, 2, 2]
    );
    sandbox.lexent(&["path", "a", "b", "--relations", "Nothing"]).fails(&["INVALID_ARGUMENT", "Isa"]);
}

#[test]
fn an_edge_list_is_read_as_a_spreadsheet_saves_it() {
    let sandbox = Sandbox::new();
    sandbox.configure(&[MORPHOLOGY, "own = { plugin = 'simple', source = 'edges.csv' }"]);
    let edges = "lamp;IsA;device\r\n;;\r\ntorch#light;isa;device\r\ntorch#tool;uses;gas\r\nlamp;type;Thing\r\ngas;type;Stuff\r\nStuff;subtype;Thing\r\n";
    sandbox.write("edges.csv", format!("\u{feff}My graph;;\r\nFrom;Relation;To\r\n{edges}"));
    assert_eq!(
        sandbox.lexent(&["path", "lamps", "torch"]).succeeds(),
        "lamp\n  -isa-> device\n  <-isa- torch#light\nlength 2\n"
    );
    assert_eq!(length(&sandbox, &["lamp", "gas"]), None);
    assert_eq!(length(&sandbox, &["lamp", "gas", "--types"]), Some(1));
    assert_eq!(sandbox.lexent(&["path", "lamp", "zxqv"]).succeeds(), "no path: the graph lacks `zxqv`\n");

    sandbox.write("edges.csv", "lamp,isa,device\ntorch,isa\n");
    sandbox.lexent(&["path", "a", "b"]).fails(&["edges.csv", "line 2"]);
}

#[test]
fn a_wordnet_is_a_graph_even_with_a_cycle() {
    let sandbox = Sandbox::new();
    assert_eq!(length(&sandbox, &["lantern", "lamp"]), Some(0));
    assert_eq!(length(&sandbox, &["device", "lamp"]), Some(1));
    assert_eq!(length(&sandbox, &["glim", "trob"]), Some(1));
    assert_eq!(length(&sandbox, &["glim", "sell"]), None);
}
