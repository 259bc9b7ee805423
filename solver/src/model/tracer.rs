//! Steers one run past the code that cannot matter, and notes all that it reads and writes.

use advc_vm::image::{NONE, Op, Value};
use advc_vm::{Moment, Native, Observer};

use super::focus::{Duty, Lens, Luck, Need};
use super::probes::{Probe, Probes};
use super::typed::Typed;
use super::variables::{Access, CLOCK, TALLIES, TIMERS, Var, Variables};
use crate::code::access::{Class, Touch};
use crate::code::comparisons::Rival;

pub struct Tracer<'a> {
    lens: &'a Lens<'a>,
    /// For each variable, the last run that met it and the last that wrote it.
    stamps: Vec<[u64; 2]>,
    run: u64,
    follows_clock: bool,
    /// No timer has been left out of the state yet, since the story is only starting.
    pub is_beginning: bool,
    /// Every variable that the run's course depended on, in order.
    pub reads: Vec<Var>,
    /// Each variable written, with the instruction to blame.
    pub writes: Vec<(Var, u32)>,
    /// The story's own instructions that ran.
    pub marks: Vec<u32>,
    pub needs: Vec<Need>,
    /// The loose truths that have been read, in order.
    pub loose: Vec<Var>,
    pub scheduled: Vec<[Value; 2]>,
    pub tallied: Vec<[Value; 2]>,
    /// The values for the run's first draws. The rest give 0.
    pub script: Vec<Value>,
    /// The bound and the instruction of each draw.
    pub draws: Vec<(Value, usize)>,
    pub typed: Typed,
    /// Under a partial lens, what runs have asked of the state since this was last cleared.
    pub probes: Probes,
    pub cost: u32,
}

impl<'a> Tracer<'a> {
    pub fn new(lens: &'a Lens<'a>) -> Tracer<'a> {
        Tracer {
            lens,
            stamps: vec![[0; 2]; lens.variables.initial.len()],
            run: 0,
            follows_clock: lens.meets(Need::Class(Class::Clock)),
            is_beginning: false,
            reads: Vec::new(),
            writes: Vec::new(),
            marks: Vec::new(),
            needs: Vec::new(),
            loose: Vec::new(),
            scheduled: Vec::new(),
            tallied: Vec::new(),
            script: Vec::new(),
            draws: Vec::new(),
            typed: Typed::default(),
            probes: Probes::default(),
            cost: 0,
        }
    }

    pub fn begin_run(&mut self) {
        (self.run, self.cost) = (self.run + 1, 0);
        self.reads.clear();
        self.writes.clear();
        self.marks.clear();
        self.scheduled.clear();
        self.tallied.clear();
        self.draws.clear();
        self.typed.clear();
    }

    pub fn need(&mut self, need: Need) {
        if !self.lens.meets(need) {
            self.needs.push(need);
        }
    }

    fn meet(&mut self, var: Var) {
        if std::mem::replace(&mut self.stamps[var as usize][0], self.run) != self.run {
            self.reads.push(var);
        }
    }

    fn probe(&mut self, var: Var, probe: Probe) {
        if self.lens.is_partial && self.stamps[var as usize][1] != self.run {
            self.probes.add(probe);
        }
        self.meet(var);
    }

    fn consult(&mut self, var: Var) {
        self.probe(var, Probe::Value(var));
    }

    /// For a variable whose new value is worked out from its old one.
    fn update(&mut self, var: Var, at: usize, moment: &Moment) {
        self.consult(var);
        self.write(var, at, moment);
    }

    fn read(&mut self, var: Var) {
        self.consult(var);
        if self.stamps[var as usize][1] != self.run {
            match self.lens.variables.read(var) {
                Access::Clash => self.needs.extend(self.lens.remedy(var, true)),
                Access::Loose if !self.loose.contains(&var) => self.loose.push(var),
                _ => {}
            }
        }
    }

    /// Whether a write is a change depends on the old value, so it is met too.
    fn write(&mut self, var: Var, at: usize, moment: &Moment) {
        self.meet(var);
        let is_first = std::mem::replace(&mut self.stamps[var as usize][1], self.run) != self.run;
        // A thing may be picked up on its way somewhere else, and then it is the last move that counts.
        if !is_first && self.lens.variables.held(var).is_none() {
            return;
        }
        let code = &self.lens.story.code;
        let frames = || std::iter::once(at).chain(moment.callers());
        let blamed = frames().find(|&at| code.is_authored(at));
        let blamed = blamed.or_else(|| frames().find(|&at| code.is_in_method(at)));
        self.writes.retain(|write| is_first || write.0 != var);
        self.writes.push((var, blamed.unwrap_or(at) as u32));
    }

    /// Meets the holder of a thing, and so on outwards as far as `stop`.
    fn climb(&mut self, mut thing: Value, stop: Value, moment: &Moment) {
        while self.lens.story.things.contains(&thing) {
            let var = Variables::holder(thing);
            self.probe(
                var,
                if stop == NONE { Probe::Value(var) } else { Probe::Inside { thing, outer: stop } },
            );
            thing = moment.holder(thing);
            if thing == stop {
                break;
            }
        }
    }

    /// Says whether it has done the instruction itself.
    #[inline(never)]
    fn attend(&mut self, at: usize, duty: Duty, moment: &mut Moment) -> bool {
        let op = self.lens.story.code.op(at);
        let var = |offset: Var| match op {
            Op::GetProperty(_, entity, _)
            | Op::SetProperty(_, entity, _)
            | Op::GetFlag(_, entity, _)
            | Op::SetFlag(_, entity, _)
            | Op::JumpIfFlag(entity, ..)
            | Op::JumpUnlessFlag(entity, ..) => {
                offset.wrapping_add(moment.registers[usize::from(entity)] as Var)
            }
            _ => offset,
        };
        match duty {
            Duty::None => {}
            Duty::Read(offset) => self.read(var(offset)),
            Duty::Glimpse(var) => {
                self.probe(var, Probe::Glimpse { var, verb: moment.registers[0] })
            }
            Duty::Compare(offset, rival) => {
                let value = if let Rival::Register(it) = rival {
                    moment.registers[usize::from(it)]
                } else {
                    NONE
                };
                self.probe(var(offset), Probe::Equals { var: var(offset), value });
            }
            Duty::Glance(offset) => self.meet(var(offset)),
            Duty::Write(offset) => self.write(var(offset), at, moment),
            Duty::Miss => {
                if let Some(Touch::Reads(class)) = self.lens.story.code.touch(at) {
                    self.needs.push(Need::Class(class));
                }
            }
            Duty::Seek => self.probes.seek(self.lens.story, at, moment),
            Duty::Special => return self.attend_specially(at, op, moment),
        }
        false
    }

    fn attend_specially(&mut self, at: usize, op: Op, moment: &mut Moment) -> bool {
        let r = |register: u8| moment.registers[usize::from(register)];
        match op {
            Op::Holder(_, thing) if self.lens.story.things.contains(&r(thing)) => {
                let (story, var) = (self.lens.story, Variables::holder(r(thing)));
                match self.lens.is_partial
                    && story.sieves.moving.first() == Some(&(story.code.function_at(at) as usize))
                {
                    true => self.probe(var, Probe::Origin { thing: r(thing), to: r(1) }),
                    false => self.consult(var),
                }
            }
            Op::Holder(..) => {}
            Op::Outermost(_, thing) => self.climb(r(thing), NONE, moment),
            Op::Within(_, thing, holder) => self.climb(r(thing), r(holder), moment),
            Op::NextHeld(_, holder, _) => {
                self.meet(self.lens.variables.contents(r(holder)));
                if self.lens.is_partial {
                    self.probes.scan(self.lens.story, r(holder), at, moment);
                }
            }
            Op::Draw(dst, bound, ..) | Op::Vary(dst, bound, ..)
                if self.lens.luck == Luck::Any && r(bound) > 0 =>
            {
                let value = self.script.get(self.draws.len()).copied().unwrap_or(0);
                self.draws.push((r(bound), at));
                moment.registers[usize::from(dst)] = value;
                if let Op::Draw(..) = op {
                    moment.count_change();
                }
                return true;
            }
            Op::Tally(_, owner, site)
            | Op::Draw(_, _, owner, site)
            | Op::Vary(_, _, owner, site) => {
                self.tallied.push([site as Value, r(owner)]);
                self.update(TALLIES, at, moment);
            }
            Op::CallNative(_, a, b, native) => self.attend_native(
                at,
                self.lens.story.code.natives[native as usize],
                [r(a), r(b)],
                moment,
            ),
            _ => unreachable!("{op:?} has no special duty"),
        }
        false
    }

    fn attend_native(&mut self, at: usize, native: Native, [a, b]: [Value; 2], moment: &Moment) {
        match native {
            Native::Place => {
                self.climb(b, NONE, moment);
                self.write(Variables::holder(a), at, moment);
            }
            Native::ClockTurns => {
                self.consult(CLOCK);
                self.need(Need::Time);
            }
            Native::AdvanceClock | Native::TakeDueTimer => {
                self.update(TIMERS, at, moment);
                if self.follows_clock {
                    self.update(CLOCK, at, moment);
                }
            }
            Native::TimerTurnsLeft if self.lens.live_rules[a as usize] => self.consult(TIMERS),
            Native::TimerTurnsLeft if !self.is_beginning => self.need(Need::Timer(a)),
            Native::ScheduleTimer | Native::CancelTimer if self.lens.live_rules[a as usize] => {
                self.update(TIMERS, at, moment);
                if native == Native::ScheduleTimer {
                    self.scheduled.push([a, b]);
                    self.need(Need::Time);
                }
            }
            _ => {}
        }
    }

    fn mark(&mut self, at: usize) {
        // A long loop must not fill the memory.
        if self.marks.len() == self.marks.capacity() {
            self.marks.sort_unstable();
            self.marks.dedup();
            self.marks.reserve(self.marks.len() + 1);
        }
        self.marks.push(at as u32);
    }
}

impl Observer for Tracer<'_> {
    #[inline(always)]
    fn steer(&mut self, mut at: usize, mut moment: Moment) -> usize {
        loop {
            self.cost = self.cost.wrapping_add(1);
            at = self.lens.stations[at].next as usize;
            let station = self.lens.stations[at];
            if station.authored {
                self.mark(at);
            }
            if self.typed.is_watching() {
                self.typed.watch(&self.lens.story.code, &self.lens.slice, at, &moment);
            }
            if station.duty == Duty::None || !self.attend(at, station.duty, &mut moment) {
                return at;
            }
            at += 1;
        }
    }
}
