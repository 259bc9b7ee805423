//! What the library cannot do for itself: undoing, restarting, and all that needs the host.

use super::Game;
use super::host::{Answer, Failure, Request};
use super::library::Wish;
use super::line::Going;
use crate::image::Value;
use crate::markup::plain;
use crate::{Fault, Restored, SaveError};

impl Game {
    pub(super) fn grant_request(&mut self) -> Result<Going, Fault> {
        let machine = &self.world.machine;
        let [wish, words, actor] =
            self.library.request.read(machine, machine.global(self.library.open_request));
        let name = plain(machine.text(words)).replace('\n', " ");
        self.call(self.library.call.clear_request, &[])?;
        let Some(wish) = self.library.wish.case(wish) else { return self.stop() };
        let request = match wish {
            Wish::Retype => return Ok(self.retype(name, actor)),
            Wish::Undo => return self.undo(),
            Wish::Restart => return self.restart(),
            Wish::Quit => Request::Quit,
            Wish::Save => match self.save() {
                Ok(bytes) => Request::Save { name: name.clone(), bytes },
                Err(error) => return self.fail(wish, &name, Failure::Io, &error.to_string()),
            },
            Wish::Restore if name.is_empty() => Request::ListSaves,
            Wish::Restore => Request::Restore { name: name.clone() },
            Wish::StartTranscript => Request::StartTranscript { name: name.clone() },
            Wish::StopTranscript => Request::StopTranscript,
        };
        (self.request, self.awaited) = (Some(request), Some((wish, name)));
        Ok(Going::On)
    }

    pub(super) fn hear_answer(
        &mut self,
        wish: Wish,
        name: &str,
        answer: Answer,
    ) -> Result<Going, Fault> {
        match answer {
            Answer::Done(file) => self.report_done(wish, file)?,
            Answer::Failed(failure, detail) => return self.fail(wish, name, failure, detail),
            Answer::Saves(names) => {
                let names: Vec<String> =
                    names.iter().map(|name| plain(name).replace('\n', " ")).collect();
                let names = self.texts(&names);
                self.call(self.library.call.list_saves, &[names])?;
            }
            Answer::Loaded(save) => match self.load(save) {
                Ok(restored) => {
                    self.history.add_deed(&self.matcher.work.text);
                    self.report_done(Wish::Restore, name)?;
                    self.upgrade(&restored)?;
                    self.show_scene()?;
                }
                Err(error) => return self.refuse_save(name, &error),
            },
        }
        Ok(Going::On)
    }

    /// Takes on a save's state and log.
    pub(super) fn load(&mut self, save: &[u8]) -> Result<Restored, SaveError> {
        let restored = self.world.machine.restore(save)?;
        self.history.replace_log(&restored.extra);
        self.addressee = None;
        Ok(restored)
    }

    /// Lets the story adjust to a restored game.
    pub(super) fn upgrade(&mut self, restored: &Restored) -> Result<(), Fault> {
        let displaced = self.world.machine.new_list(&restored.displaced);
        self.call(self.library.call.upgrade, &[restored.release, displaced]).map(drop)
    }

    fn refuse_save(&mut self, name: &str, error: &SaveError) -> Result<Going, Fault> {
        let (failure, detail) = match error {
            SaveError::NotASave => (Failure::NotASave, ""),
            SaveError::Version(_) => (Failure::OtherVersion, ""),
            SaveError::OtherStory(title) => (Failure::OtherStory, title.as_str()),
            _ => (Failure::Damaged, ""),
        };
        self.fail(Wish::Restore, name, failure, detail)
    }

    /// Puts a command at the front of what remains of the line.
    fn retype(&mut self, command: String, actor: Value) -> Going {
        self.queue =
            if self.queue.is_empty() { command } else { format!("{command}. {}", self.queue) };
        if self.queue.is_empty() {
            self.queue.push('.');
        }
        self.addressee = Some(actor).filter(|&actor| actor != self.player());
        if self.addressee.is_some() { Going::On } else { Going::Afresh }
    }

    fn undo(&mut self) -> Result<Going, Fault> {
        self.keep_for_undo();
        let settings = self.settings()?;
        let undone = self.world.machine.undo();
        self.line_start = self.world.machine.mark();
        self.command_start = self.line_start;
        if !undone {
            return self.fail(Wish::Undo, "", Failure::NotFound, "");
        }
        let turn = self.history.take_turn();
        self.apply_settings(&settings)?;
        self.report_done(Wish::Undo, &turn)?;
        self.show_scene()?;
        Ok(Going::On)
    }

    fn restart(&mut self) -> Result<Going, Fault> {
        let settings = self.settings()?;
        self.world.machine.restart();
        self.history.add_deed(&self.matcher.work.text);
        self.addressee = None;
        self.apply_settings(&settings)?;
        self.call(self.library.call.begin, &[])?;
        Ok(Going::On)
    }

    fn settings(&mut self) -> Result<Vec<Value>, Fault> {
        let settings = self.call(self.library.call.settings, &[])?;
        Ok(self.world.machine.items(settings).to_vec())
    }

    fn apply_settings(&mut self, settings: &[Value]) -> Result<(), Fault> {
        let settings = self.world.machine.new_list(settings);
        self.call(self.library.call.apply_settings, &[settings]).map(drop)
    }

    /// Describes the scene, and keeps only the text: looking would move on the descriptions that vary.
    pub(super) fn show_scene(&mut self) -> Result<(), Fault> {
        let (start, said) = (self.world.machine.mark(), self.world.machine.output().len());
        self.call(self.library.call.resume, &[])?;
        let scene = self.world.machine.output()[said..].to_owned();
        self.world.machine.rollback(start);
        self.world.machine.say(&scene);
        Ok(())
    }

    fn report_done(&mut self, wish: Wish, name: &str) -> Result<(), Fault> {
        let arguments = [self.library.wish.value(wish), self.text(&plain(name))];
        self.call(self.library.call.done, &arguments).map(drop)
    }

    fn fail(
        &mut self,
        wish: Wish,
        name: &str,
        failure: Failure,
        detail: &str,
    ) -> Result<Going, Fault> {
        let (wish, failure) = (self.library.wish.value(wish), self.library.failure.value(failure));
        let arguments = [wish, self.text(name), failure, self.text(&plain(detail))];
        self.call(self.library.call.failed, &arguments)?;
        self.stop()
    }
}
