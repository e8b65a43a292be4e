//! Reads the taxonomy of types from SIMPLE's ontology, in RDF/XML.

use std::path::Path;

use lexent_graph::Builder;
use lexent_source::xml::{self, Xml};
use lexent_source::{Error, Result};

pub(crate) fn read(path: &Path, graph: &mut Builder) -> Result<()> {
    let text = lexent_source::read(path)?;
    let ontology = Xml::parse(path, &text)?;
    let classes: Vec<_> = ontology.root().children().filter(|node| xml::is(*node, "Class")).collect();
    if classes.is_empty() {
        return Err(Error::in_file(path, "has no <owl:Class>; save the ontology as RDF/XML"));
    }
    for class in classes {
        let name = xml::attribute(class, "about").map_err(|problem| ontology.error(class, problem))?;
        graph.classify(local_name(name), None);
        // A <subClassOf> with no `resource` holds a restriction, and names no parent.
        let parents = class.children().filter(|node| xml::is(*node, "subClassOf"));
        for parent in parents.filter_map(|node| xml::attribute(node, "resource").ok()) {
            graph.classify(local_name(name), Some(local_name(parent)));
        }
    }
    Ok(())
}

/// The last part of an IRI, which is the type's name.
fn local_name(iri: &str) -> &str {
    iri.rsplit(['#', '/']).next().unwrap_or(iri)
}
