//! Lists the story's awards, and works out the most that they can add up to.

use advc_vm::image::Value;
use rustc_hash::FxHashMap;

use crate::codes;
use crate::model::Model;

pub fn list_awards(model: &mut Model) {
    let mut awards = Vec::new();
    for (compiled, function) in model.compiled.iter_mut().zip(&model.functions) {
        let place = || function.stable_name.clone();
        awards.extend(compiled.awards.drain(..).map(|award| (award, place())));
    }
    awards.sort_by(|a, b| a.1.cmp(&b.1));
    let places: Vec<_> =
        awards.iter().map(|(award, place)| (award.reason, model.string(place.clone()))).collect();
    let places: FxHashMap<Value, u32> = places.into_iter().rev().collect();
    let mut awards: Vec<_> = awards.into_iter().map(|(award, _)| award).collect();
    let range = |giver: Option<_>| {
        giver.map(|class: crate::model::ClassId| {
            (model.classes[class].first, model.classes[class].count)
        })
    };
    awards.sort_by_key(|award| (model.text_of(award.reason), range(award.giver)));

    let (mut listed, mut mistakes, mut total) = (Vec::new(), Vec::new(), 0 as Value);
    for same in awards.chunk_by(|a, b| model.text_of(a.reason) == model.text_of(b.reason)) {
        if let Some(other) = same.iter().find(|other| other.points != same[0].points) {
            let twice = codes::GIVEN_TWICE
                .at(other.span, "Another award has this text and a different number of points.");
            mistakes.push(
                twice
                    .related(same[0].span, "The other is here.")
                    .help("Give the two the same points, or different texts."),
            );
        }
        // It is given once for each thing that can be `self`, and once where there is no `self`.
        let (mut times, mut reached) = (u32::from(same[0].giver.is_none()), 0);
        for (first, count) in same.iter().filter_map(|award| range(award.giver)) {
            times += (first + count).saturating_sub(first.max(reached));
            reached = reached.max(first + count);
        }
        total = total.saturating_add(same[0].points.max(0).saturating_mul(times as Value));
        listed.push((
            same[0].reason,
            [
                ("points", same[0].points),
                ("reason", same[0].reason),
                ("times", times as Value),
                ("place", places[&same[0].reason] as Value),
            ],
        ));
    }
    mistakes.into_iter().for_each(|mistake| model.report(mistake));
    let entry =
        |(reason, fields): &(_, [_; _])| [*reason, model.core_record(model.core.award, fields)];
    let entries: Vec<Value> = listed.iter().flat_map(entry).collect();
    model.fill_global(model.core.awards, &entries);
    model.give_global(model.core.points_on_offer, total);
}
