//! The judges' settings files: YAML and XML.

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesStart, BytesText, Event};
use serde_json::Value;

pub type Element = Vec<Event<'static>>;

/// A key whose value is null is left out.
pub fn yaml(mut settings: Value) -> Result<String> {
    drop_nulls(&mut settings);
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    Ok(serde_saphyr::to_string_with_options(&settings, options)?)
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

pub fn xml(events: impl IntoIterator<Item = Event<'static>>) -> Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    for event in events {
        writer.write_event(event)?;
    }
    writer.get_mut().push(b'\n');
    Ok(writer.into_inner())
}

pub fn element(
    name: &'static str,
    attributes: &[(&str, &str)],
    children: impl IntoIterator<Item = Element>,
) -> Element {
    let mut start = BytesStart::new(name);
    for (key, value) in attributes {
        // XML has no way to write most control characters.
        start.push_attribute((*key, value.replace(char::is_control, " ").as_str()));
    }
    let end = Event::End(start.to_end().into_owned());
    match Vec::from_iter(children.into_iter().flatten()) {
        inner if inner.is_empty() => vec![Event::Empty(start)],
        inner => [vec![Event::Start(start)], inner, vec![end]].concat(),
    }
}

pub fn text_element(name: &'static str, text: impl ToString) -> Element {
    let text = Event::Text(BytesText::new(&text.to_string()).into_owned());
    element(name, &[], [vec![text]])
}
