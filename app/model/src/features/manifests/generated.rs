//! Documents with a `generateName`, which make another object each time that they are sent.

use super::{Effect, Step, Write};
use crate::operations::ItemState;
use crate::review::Notice;
use crate::text;

/// Those that an import has sent, kept until all its other documents are saved too.
#[derive(Default)]
pub struct Generated(Vec<Write>);

impl Generated {
    /// As it is confirmed, because the import goes on when its dialog is closed.
    pub fn note(&mut self, step: &Step) {
        self.0.extend(step.write.object.name.is_empty().then(|| step.write.clone()));
    }

    /// One that surely made no object can be sent again.
    pub fn note_result(&mut self, step: &Step, state: ItemState) {
        let place = self.0.iter().position(|sent| *sent == step.write);
        if let (Some(place), ItemState::Failed | ItemState::NotSent) = (place, state) {
            self.0.remove(place);
        }
    }

    /// Keeps a new plan from sending them again. Gives whether it had any.
    pub fn leave_out(&self, steps: &mut [Step]) -> bool {
        let mut has_any = false;
        for sent in &self.0 {
            let is_same =
                |step: &&mut Step| (&step.write.object, &step.write.manifest) == (&sent.object, &sent.manifest);
            if let Some(step) = steps.iter_mut().filter(|step| step.effect.writes()).find(is_same) {
                (step.effect, has_any) = (Effect::SentBefore, true);
                step.notices = vec![Notice::Warning(text!(
                    "An earlier try sent this document, and it is left out so that it makes no second object. Operations has its result, if it arrived.",
                    "之前的尝试已发送过此文档，为避免重复创建对象，本次将跳过它。如已送达，结果见“操作记录”。"
                ))];
            }
        }
        has_any
    }
}
