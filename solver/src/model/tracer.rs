//! Steers one run past the code that cannot matter, and notes all that it reads and writes.

use advc_vm::image::{NONE, Op, Value};
use advc_vm::{Moment, Native, Observer};

use super::focus::{Duty, Lens, Luck, Need};
use super::typed::Typed;
use super::variables::{CLOCK, TALLIES, TIMERS, Var, Variables};
use crate::code::access::{Class, Touch};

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
    pub scheduled: Vec<[Value; 2]>,
    pub tallied: Vec<[Value; 2]>,
    /// The values for the run's first draws. The rest give 0.
    pub script: Vec<Value>,
    /// The bound and the instruction of each draw.
    pub draws: Vec<(Value, usize)>,
    pub typed: Typed,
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
            scheduled: Vec::new(),
            tallied: Vec::new(),
            script: Vec::new(),
            draws: Vec::new(),
            typed: Typed::default(),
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

    fn read(&mut self, var: Var) {
        self.meet(var);
        if self.stamps[var as usize][1] != self.run && !self.lens.variables.keep(var) {
            let name = self.lens.variables.name(var);
            self.needs.extend(name.map(|(class, entity)| Need::Variable(class, entity)));
        }
    }

    /// Whether a write is a change depends on the old value, so it is met too.
    fn write(&mut self, var: Var, at: usize, moment: &Moment) {
        self.meet(var);
        if std::mem::replace(&mut self.stamps[var as usize][1], self.run) != self.run {
            let code = &self.lens.story.code;
            let frames = || std::iter::once(at).chain(moment.callers());
            let blamed = frames().find(|&at| code.is_authored(at));
            let blamed = blamed.or_else(|| frames().find(|&at| code.is_in_method(at)));
            self.writes.push((var, blamed.unwrap_or(at) as u32));
        }
    }

    /// Meets the holder of a thing, and so on outwards as far as `stop`.
    fn climb(&mut self, mut thing: Value, stop: Value, moment: &Moment) {
        while self.lens.story.things.contains(&thing) {
            self.meet(Variables::holder(thing));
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
            Duty::Glance(offset) => self.meet(var(offset)),
            Duty::Write(offset) => self.write(var(offset), at, moment),
            Duty::Miss => {
                if let Some(Touch::Reads(class)) = self.lens.story.code.touch(at) {
                    self.needs.push(Need::Class(class));
                }
            }
            Duty::Special => return self.attend_specially(at, op, moment),
        }
        false
    }

    fn attend_specially(&mut self, at: usize, op: Op, moment: &mut Moment) -> bool {
        let r = |register: u8| moment.registers[usize::from(register)];
        match op {
            Op::Holder(_, thing) => self.climb(r(thing), moment.holder(r(thing)), moment),
            Op::Outermost(_, thing) => self.climb(r(thing), NONE, moment),
            Op::Within(_, thing, holder) => self.climb(r(thing), r(holder), moment),
            Op::NextHeld(_, holder, _) => self.meet(self.lens.variables.contents(r(holder))),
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
                self.write(TALLIES, at, moment);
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
                self.meet(CLOCK);
                self.note_time();
            }
            Native::AdvanceClock | Native::TakeDueTimer => {
                self.write(TIMERS, at, moment);
                if self.follows_clock {
                    self.write(CLOCK, at, moment);
                }
            }
            Native::TimerTurnsLeft if self.lens.live_timers[a as usize] => self.meet(TIMERS),
            Native::TimerTurnsLeft if !self.is_beginning => self.need(Need::Timer(a)),
            Native::ScheduleTimer | Native::CancelTimer if self.lens.live_timers[a as usize] => {
                self.write(TIMERS, at, moment);
                if native == Native::ScheduleTimer {
                    self.scheduled.push([a, b]);
                    self.note_time();
                }
            }
            _ => {}
        }
    }

    fn note_time(&mut self) {
        if self.lens.luck == Luck::Any {
            self.need(Need::Time);
        }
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
                self.typed.watch(&self.lens.story.code, at, &moment);
            }
            if station.duty == Duty::None || !self.attend(at, station.duty, &mut moment) {
                return at;
            }
            at += 1;
        }
    }
}

impl Tracer<'_> {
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
