//! Compiles the library alone, and stores its code.

use advc_syntax::ast::{self, Body, Declaration, DeclarationKind, ExprKind, Storage};
use advc_syntax::{Diagnostic, Sources, stored};
use rustc_hash::FxHashMap;

use super::{Package, Patches, Stored, StoredFunction, StoredMember, fingerprint, open};
use crate::effects::Effects;
use crate::model::{ClassId, FunctionId, Model, Scope};
use crate::{Options, read_trees};

/// A library cannot be checked without a story.
const LEAST_STORY: &str = "story \"\" { start: only }\nroom only\n";

type Bytes = Vec<u8>;

/// Checks and compiles a library whose files are all of `sources`. It gives each file's stored tree, and the code.
pub fn prebuild(sources: &mut Sources) -> Result<(Vec<Bytes>, Bytes), Vec<Diagnostic>> {
    let library_files = sources.files().len();
    sources.add("least.adv", LEAST_STORY);
    let (files, mistakes) = read_trees(sources, &[]);
    let mut bodies = CutBodies::default();
    let trees = files[..library_files].iter().cloned().map(|mut file| {
        cut_bodies(&mut file.declarations, false, &mut bodies);
        stored::encode(&file)
    });
    let trees = trees.collect();

    let (no_bodies, linker) = open(&[]);
    let mut model = Model::new(sources, library_files, Options::default(), mistakes, &no_bodies);
    if !model.check(&files, linker) || model.has_errors() {
        return Err(model.take_diagnostics());
    }
    let record_fields = (0..model.records.len())
        .map(|record| {
            model.records[record].fields.clone().iter().map(|field| model.shape(field.ty)).collect()
        })
        .collect();
    let (mut functions, mut rows) = (Vec::new(), FxHashMap::default());
    let mut patches = Patches::default();
    for (id, mut compiled) in
        FunctionId::all(&model.functions).zip(std::mem::take(&mut model.compiled))
    {
        compiled.trusted.retain(|callee| !model.effects.of(*callee).has(Effects::CHANGES));
        compiled.uses.retain(|used| used.callee.is_some() || used.effects != Effects::NONE);
        let Some(fingerprint) = fingerprint(&model, id) else { continue };
        let result = model.shape(model.functions[id].result);
        let patches = patches.add(&compiled, result, &model.image.types);
        rows.insert(fingerprint, functions.len() as u32);
        functions.push(StoredFunction { compiled: Some(compiled), patches });
    }

    let is_object = |class: &&ClassId| {
        !model.classes[**class].is_kind() && model.classes[**class].origin.scope == Scope::LIBRARY
    };
    let image = &model.image;
    let code = Stored {
        text: &image.strings.text,
        string_ends: image.strings.ends.clone(),
        types: image.types.clone(),
        record_fields,
        constants: image.constants.clone(),
        pool: image.pool.clone(),
        natives: image.natives.clone(),
        sites: image.sites.clone(),
        kinds: model
            .class_order
            .iter()
            .copied()
            .filter(|class| model.classes[*class].is_kind())
            .collect(),
        objects: model
            .class_order
            .iter()
            .filter(is_object)
            .map(|class| (model.classes[*class].value(), *class))
            .collect(),
        members: model.members.iter().map(StoredMember::of).collect(),
        function_names: model
            .functions
            .iter()
            .map(|function| function.origin.name.span.start)
            .collect(),
        verb_slots: model.verbs.iter().map(|verb| verb.slots.len()).collect(),
        rows,
        functions,
        patches,
    };
    let (CutBodies { bytes, starts }, functions) = (bodies, &stored::encode(&code));
    Ok((trees, stored::encode(&Package { bodies: &bytes, body_starts: starts, functions })))
}

#[derive(Default)]
struct CutBodies {
    bytes: Bytes,
    starts: Vec<(u32, u32)>,
}

/// Empties each body that only code generation reads, and keeps it apart.
fn cut_bodies(declarations: &mut [Declaration], in_verb: bool, bodies: &mut CutBodies) {
    for declaration in declarations {
        let body = match &mut declaration.kind {
            DeclarationKind::Function(function) => function.body.as_mut(),
            DeclarationKind::Variable(variable) if variable.storage == Storage::Let && !in_verb => {
                variable.value.as_mut()
            }
            DeclarationKind::Phase(_, body) => Some(&mut **body),
            DeclarationKind::Handler(handler) => Some(&mut handler.body),
            DeclarationKind::Reaction(reaction) => Some(&mut reaction.body),
            DeclarationKind::Timer(timer) => Some(&mut timer.body),
            other => {
                let (members, in_verb) = members_mut(other);
                cut_bodies(members, in_verb, bodies);
                None
            }
        };
        let Some(body) = body else { continue };
        bodies.starts.push((body.span().start, bodies.bytes.len() as u32));
        bodies.bytes.extend(stored::encode(&*body));
        match body {
            Body::Block(block) => block.statements.clear(),
            Body::Value(value) => value.kind = ExprKind::Error,
        }
    }
}

/// The declarations inside another's braces, and whether it is a verb.
fn members_mut<'d, 's>(
    kind: &'d mut DeclarationKind<'s>,
) -> (&'d mut [ast::Declaration<'s>], bool) {
    match kind {
        DeclarationKind::Object(object) => (&mut object.members, false),
        DeclarationKind::Kind(kind) => (&mut kind.members, false),
        DeclarationKind::Extend(_, members) => (members, false),
        DeclarationKind::Verb(verb) | DeclarationKind::ExtendVerb(verb) => {
            (&mut verb.members, true)
        }
        _ => (&mut [], false),
    }
}
