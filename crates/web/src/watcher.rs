//! The caller's functions that follow and cancel a call, and the host's clock.

use js_sys::{Function, Object, Reflect};
use std::time::Duration;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

pub fn clock() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}

pub struct Watcher {
    this: JsValue,
    is_cancelled: Option<Function>,
    report: Option<Function>,
}

impl Watcher {
    pub fn new(object: Option<Object>) -> Watcher {
        let this = JsValue::from(object);
        let [is_cancelled, report] = ["isCancelled", "report"]
            .map(|name| Reflect::get(&this, &name.into()).ok()?.dyn_into().ok());
        Watcher { this, is_cancelled, report }
    }

    /// A function that throws cancels the call.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
            .as_ref()
            .is_some_and(|ask| ask.call0(&self.this).map_or(true, |answer| answer.is_truthy()))
    }

    pub fn report(&self, report: &serde_json::Value) {
        self.report.iter().for_each(|tell| drop(tell.call1(&self.this, &crate::to_js(report))));
    }
}
