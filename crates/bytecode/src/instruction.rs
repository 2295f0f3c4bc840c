//! The instruction table. The enum, the verifier's operand checks and the disassembler all derive from it.

use serde::{Deserialize, Serialize};

use crate::disassemble::Listed;
use crate::{
    ArrayItem, Base, BinaryOp, Borrowed, ClassId, ClassRef, Const, ConstantId, ConsumedOnJump, Cv, Destination,
    FunctionId, IncDecOp, IncludeKind, JumpTable, Magic, Name, Operand, Place, ResultOnJump, StaticId, Step, Target,
    Tmp, UnaryOp, Updated,
};

/// One thing that an instruction names, with the role that it has there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    Variable(Cv),
    Literal(Const),
    Name(Name),
    Consumes(Tmp),
    ConsumesOnJump(Tmp),
    Borrows(Tmp),
    Defines(Tmp),
    DefinesOnJump(Tmp),
    Jump(Target),
    Function(FunctionId),
    Class(ClassId),
    Constant(ConstantId),
    Static(StaticId),
}

/// A field of an instruction.
trait Field {
    fn mentions(&self, _visit: &mut dyn FnMut(Mention)) {}
}

impl Field for bool {}
impl Field for u32 {}
impl Field for BinaryOp {}
impl Field for UnaryOp {}
impl Field for IncDecOp {}
impl Field for IncludeKind {}
impl Field for Magic {}

macro_rules! fields {
    ($($type:ty => |$field:ident, $visit:ident| $body:expr;)*) => {$(
        impl Field for $type {
            #[inline]
            fn mentions(&self, $visit: &mut dyn FnMut(Mention)) {
                let $field = self;
                $body
            }
        }
    )*};
}

fields! {
    Cv => |field, visit| visit(Mention::Variable(*field));
    Tmp => |field, visit| visit(Mention::Defines(*field));
    Const => |field, visit| visit(Mention::Literal(*field));
    Name => |field, visit| visit(Mention::Name(*field));
    Target => |field, visit| visit(Mention::Jump(*field));
    FunctionId => |field, visit| visit(Mention::Function(*field));
    ClassId => |field, visit| visit(Mention::Class(*field));
    ConstantId => |field, visit| visit(Mention::Constant(*field));
    StaticId => |field, visit| visit(Mention::Static(*field));
    Updated => |field, visit| visit(Mention::Borrows(field.0));
    ResultOnJump => |field, visit| visit(Mention::DefinesOnJump(field.0));
    Operand => |field, visit| operand_mentions(*field, Mention::Consumes, visit);
    Borrowed => |field, visit| operand_mentions(field.0, Mention::Borrows, visit);
    ConsumedOnJump => |field, visit| operand_mentions(field.0, Mention::ConsumesOnJump, visit);
    Destination => |field, visit| visit(match *field {
        Destination::Cv(variable) => Mention::Variable(variable),
        Destination::Tmp(temporary) => Mention::DefinesOnJump(temporary),
    });
    ClassRef => |field, visit| match field {
        ClassRef::Named(name) => name.mentions(visit),
        ClassRef::Dynamic(operand) => operand.mentions(visit),
        ClassRef::Anonymous(class) => class.mentions(visit),
        ClassRef::SelfClass | ClassRef::Parent | ClassRef::Static => {}
    };
    Base => |field, visit| match field {
        Base::Cv(variable) => variable.mentions(visit),
        Base::This => {}
        Base::Tmp(temporary) => visit(Mention::Consumes(*temporary)),
        Base::Named(name) | Base::Global(name) => name.mentions(visit),
        Base::Superglobal(name) => name.mentions(visit),
        Base::Static { class, name } => {
            class.mentions(visit);
            name.mentions(visit);
        }
    };
    Box<Place> => |field, visit| {
        field.base.mentions(visit);
        for step in &field.path {
            if let Step::Dim(key) | Step::Property(key) = step {
                key.mentions(visit);
            }
        }
    };
    Box<[Operand]> => |field, visit| field.iter().for_each(|part| part.mentions(visit));
    Box<[ArrayItem]> => |field, visit| for item in field {
        item.key.mentions(visit);
        item.value.mentions(visit);
    };
    Box<JumpTable> => |field, visit| {
        for (label, target) in &field.cases {
            label.mentions(visit);
            target.mentions(visit);
        }
        field.default.mentions(visit);
    };
}

impl<T: Field> Field for Option<T> {
    fn mentions(&self, visit: &mut dyn FnMut(Mention)) {
        if let Some(field) = self {
            field.mentions(visit);
        }
    }
}

#[inline]
fn operand_mentions(operand: Operand, role: fn(Tmp) -> Mention, visit: &mut dyn FnMut(Mention)) {
    match operand {
        Operand::Cv(variable) => visit(Mention::Variable(variable)),
        Operand::Tmp(temporary) => visit(role(temporary)),
        Operand::Const(literal) => visit(Mention::Literal(literal)),
        Operand::This => {}
    }
}

/// What an instruction does to control flow and to the stack of unfinished calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Goes on to the next instruction, unless it jumps.
    Plain,
    /// Never goes on to the next instruction.
    Ends,
    BeginsCall,
    SendsArgument,
    FinishesCall,
}

macro_rules! instructions {
    ($($(#[doc = $doc:literal])* $opcode:literal => $name:ident { $($field:ident: $type:ty),* } $role:ident;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Instruction {
            $($(#[doc = $doc])* $name { $($field: $type),* },)*
        }

        // serde numbers variants by position, so positions must be the declared opcodes.
        const _: () = {
            let opcodes = [$($opcode),*];
            let mut position = 0;
            while position < opcodes.len() {
                assert!(opcodes[position] == position);
                position += 1;
            }
        };

        impl Instruction {
            /// By opcode.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub fn name(&self) -> &'static str {
                match self { $(Self::$name { .. } => stringify!($name),)* }
            }

            #[inline]
            pub fn role(&self) -> Role {
                match self { $(Self::$name { .. } => Role::$role,)* }
            }

            /// Visits everything that the instruction names, in field order.
            #[inline]
            pub fn mentions(&self, visit: &mut dyn FnMut(Mention)) {
                match self { $(Self::$name { $($field),* } => { $($field.mentions(visit);)* })* }
            }

            pub(crate) fn fields(&self) -> Vec<(&'static str, &dyn Listed)> {
                match self { $(Self::$name { $($field),* } => vec![$((stringify!($field), $field)),*],)* }
            }
        }
    };
}

instructions! {
    /// Copies a value into a temporary, following a reference even in a temporary.
    0 => Copy { result: Tmp, value: Operand } Plain;
    /// Copies a temporary exactly as it is, and keeps it live.
    1 => Duplicate { result: Tmp, value: Borrowed } Plain;
    /// Releases a temporary or iterator. Of a variable, it only warns if that is undefined.
    2 => Free { value: Operand } Plain;
    3 => Binary { op: BinaryOp, result: Tmp, left: Operand, right: Operand } Plain;
    4 => Unary { op: UnaryOp, result: Tmp, value: Operand } Plain;
    /// Converts the parts to strings in order, and joins them. A part whose conversion must precede the evaluation of
    /// a later part has been through `ToString` already.
    5 => Interpolate { result: Tmp, parts: Box<[Operand]> } Plain;
    6 => Echo { value: Operand } Plain;

    7 => Jump { target: Target } Ends;
    /// Jumps when the condition's truth equals `when`.
    8 => Branch { when: bool, condition: Operand, target: Target } Plain;
    /// `value ?: …`: jumps with the value when it is true.
    9 => JumpIfTruthy { result: ResultOnJump, value: Operand, target: Target } Plain;
    /// `value ?? …`: jumps with the value unless it is null. An undefined variable does not warn.
    10 => Coalesce { result: ResultOnJump, value: Operand, target: Target } Plain;
    /// `value?->…`: when the value is null, jumps with `outcome` (null, or a bool in `isset` and `empty`).
    /// An undefined variable warns unless `quiet`.
    11 => JumpIfNull { result: ResultOnJump, value: ConsumedOnJump, outcome: Const, quiet: bool, target: Target } Plain;
    /// Jumps when the subject equals the label, by `===` if `strict`.
    12 => Case { strict: bool, subject: Borrowed, label: Operand, target: Target } Plain;
    /// When the subject has the labels' type, jumps to its case or the default. Otherwise goes on, silently.
    13 => Switch { subject: Borrowed, table: Box<JumpTable> } Plain;
    /// Jumps to the case that is identical to the subject, or to the default.
    14 => Match { subject: Borrowed, table: Box<JumpTable> } Ends;
    /// Throws `UnhandledMatchError`.
    15 => MatchError { subject: Operand } Ends;

    16 => Assign { result: Option<Tmp>, variable: Cv, value: Operand } Plain;
    /// The value is read before the place is walked, so `$a[] = $a` needs no copy.
    17 => AssignPlace { result: Option<Tmp>, place: Box<Place>, value: Operand } Plain;
    18 => AssignOp { op: BinaryOp, result: Option<Tmp>, place: Box<Place>, value: Operand } Plain;
    19 => IncDec { op: IncDecOp, result: Option<Tmp>, place: Box<Place> } Plain;
    /// Makes the place a reference, and gives that reference. A bare temporary that is none gets wrapped, silently.
    20 => MakeRef { result: Tmp, place: Box<Place> } Plain;
    /// Binds the place to the reference in a temporary. Any other value (from a call) is assigned, with a notice.
    /// `global $a` is `MakeRef` of a `Global`, then this.
    21 => AssignRef { result: Option<Tmp>, place: Box<Place>, source: Operand } Plain;
    22 => Unset { place: Box<Place> } Plain;
    /// When the static variable is initialised, binds it and jumps.
    23 => BindStatic { variable: Cv, index: StaticId, target: Target } Plain;
    /// Initialises the static variable, unless the initialiser has recursively done so, and binds it.
    24 => InitStatic { variable: Cv, index: StaticId, value: Operand } Plain;

    /// Reads a variable. If `quiet`, one that is missing gives null silently.
    25 => FetchVariable { quiet: bool, result: Tmp, variable: Base } Plain;
    /// A copy of `$GLOBALS`.
    26 => FetchGlobals { result: Tmp } Plain;
    /// `quiet` is for the inside of `isset`, `empty` and `??`, and covers an undefined container too.
    27 => FetchDim { quiet: bool, result: Tmp, container: Operand, key: Operand } Plain;
    28 => FetchProperty { quiet: bool, result: Tmp, object: Operand, name: Operand } Plain;
    /// One element of a destructuring. The container may hold a reference.
    29 => FetchList { result: Tmp, container: Borrowed, key: Operand } Plain;
    /// `isset(variable)`, or `empty(variable)`.
    30 => IssetVariable { empty: bool, result: Tmp, variable: Base } Plain;
    31 => IssetDim { empty: bool, result: Tmp, container: Operand, key: Operand } Plain;
    32 => IssetProperty { empty: bool, result: Tmp, object: Operand, name: Operand } Plain;
    /// With `fallback`, the name's last segment is tried when the whole is undefined.
    33 => FetchConstant { result: Tmp, name: Name, fallback: bool } Plain;
    34 => FetchClassConstant { result: Tmp, class: ClassRef, name: Operand } Plain;
    /// `class::class`, where the compiler cannot know it.
    35 => FetchClassName { result: Tmp, class: ClassRef } Plain;
    36 => FetchMagic { result: Tmp, magic: Magic } Plain;

    /// An array's first items, at most 32. Either none has a key or all have, distinct ones. The values are read here,
    /// so a variable that precedes an item with instructions of its own has been through `Copy`.
    /// A temporary that holds a reference is stored as that reference.
    37 => NewArray { result: Tmp, items: Box<[ArrayItem]> } Plain;
    /// Adds an item to an array under construction; references as in `NewArray`.
    38 => AddElement { array: Updated, key: Option<Operand>, value: Operand } Plain;
    /// `...$source` in an array under construction.
    39 => AddSpread { array: Updated, source: Operand } Plain;

    /// Starts a `foreach`. The result is an iterator, for `IterateNext` and `Free` alone. What cannot be iterated
    /// warns, and has no elements. With `by_reference` the subject comes from `MakeRef`.
    40 => IterateStart { by_reference: bool, result: Tmp, subject: Operand } Plain;
    /// Jumps with the next element, storing the value before the key; goes on when there is none. It stands at the
    /// bottom of its loop, and is first reached by a `Jump`. The key is a variable only if the value is one.
    41 => IterateNext { iterator: Updated, value: Destination, key: Option<Destination>, target: Target } Plain;

    /// With `fallback`, the name's last segment is tried when the whole is undefined. `exit`, `clone(…)` with two
    /// arguments and backticks are calls as well.
    42 => InitFunction { name: Name, fallback: bool } BeginsCall;
    /// `$callee(…)`
    43 => InitDynamic { callee: Operand } BeginsCall;
    44 => InitMethod { object: Operand, name: Operand } BeginsCall;
    45 => InitStaticMethod { class: ClassRef, name: Operand } BeginsCall;
    /// Creates an object and begins its constructor's call. The result of the `Call` is the object.
    46 => InitNew { class: ClassRef } BeginsCall;
    /// `parent::$property::get(…)`, or `set`.
    47 => InitParentHook { property: Name, set: bool } BeginsCall;
    /// Sends what can never be a reference; a parameter that needs one throws. `name` makes a named argument.
    48 => SendValue { value: Operand, name: Option<Name> } SendsArgument;
    /// Sends a variable, by reference if the parameter asks.
    49 => SendVariable { variable: Cv, name: Option<Name> } SendsArgument;
    /// Sends any other place, by reference if the parameter asks.
    50 => SendPlace { place: Box<Place>, name: Option<Name> } SendsArgument;
    /// Sends the result of a call made with `keep_reference`, or of an assignment or `new`. A parameter that needs a
    /// reference where there is none gives a notice.
    51 => SendResult { value: Operand, name: Option<Name> } SendsArgument;
    /// `...$source`. The elements of a variable can be passed by reference.
    52 => SendUnpack { source: Operand } SendsArgument;
    /// Runs the innermost unfinished call. With `keep_reference`, a reference that is returned stays one: such a result
    /// may go to `Base::Tmp`, `AssignRef`, `SendResult`, `VerifyReturn`, `ReturnRef`, `Yield` or `Copy`.
    /// No result means that it is discarded, which `#[NoDiscard]` warns of; `(void)` takes it and frees it.
    53 => Call { result: Option<Tmp>, keep_reference: bool } FinishesCall;
    /// `f(...)`: turns the innermost unfinished call, which has no arguments, into a closure.
    54 => CallToClosure { result: Tmp } FinishesCall;
    /// Creates a closure, capturing what its declaration lists.
    55 => MakeClosure { result: Tmp, function: FunctionId } Plain;

    /// Checks and coerces a value to the return type; a reference in a temporary stays one. It is left out for `void`,
    /// `mixed`, generators and literals that match.
    56 => VerifyReturn { result: Tmp, value: Operand } Plain;
    /// Throws because the end of a function with a return type, or `never`, was reached.
    57 => MissingReturn {} Ends;
    /// Every body ends in a return: of 1 for a file, and of null otherwise.
    58 => Return { value: Operand } Ends;
    /// Returns the reference in a temporary. Any other value is returned with a notice.
    59 => ReturnRef { value: Operand } Ends;

    /// A generator's first instruction: returns the `Generator`, which will resume at the next one.
    60 => CreateGenerator {} Plain;
    /// The result is what is sent. In a generator by reference, a variable comes from `MakeRef`; what is no reference
    /// gives a notice. A bare `yield` has no value.
    61 => Yield { result: Option<Tmp>, value: Option<Operand>, key: Option<Operand> } Plain;
    62 => YieldFrom { result: Option<Tmp>, source: Operand } Plain;

    63 => Throw { exception: Operand } Ends;
    /// Jumps when the caught exception is an instance of the class, which is not autoloaded. The catch block starts
    /// with `Assign` or `Free`; when no class matches, `Throw` passes the exception on.
    64 => Catch { exception: Borrowed, class: ClassRef, target: Target } Plain;
    /// Ends a `finally` block, outside its `FinallyBody` region. Goes on if `pending` holds an int; otherwise resumes
    /// the unwinding that entered the block. See [`crate::RegionKind::Finally`].
    65 => EndFinally { pending: Updated } Plain;
    /// `@`: silences errors. The result holds the old level.
    66 => BeginSilence { result: Tmp } Plain;
    /// Restores the level. A `Silence` region covers the instructions in between.
    67 => EndSilence { level: Operand } Plain;

    68 => InstanceOf { result: Tmp, value: Operand, class: ClassRef } Plain;
    69 => Clone { result: Tmp, object: Operand } Plain;
    70 => Include { kind: IncludeKind, result: Tmp, source: Operand } Plain;
    /// Declares a function that is not in [`crate::Outline::hoisted_functions`].
    71 => DeclareFunction { function: FunctionId } Plain;
    /// Declares a class, unless it was hoisted when its unit was loaded.
    72 => DeclareClass { class: ClassId } Plain;
    73 => DeclareConstant { constant: ConstantId } Plain;
    /// When assertions are off, jumps over a call of `assert` with the result true.
    74 => SkipAssertion { result: ResultOnJump, target: Target } Plain;
    /// Follows each statement under `declare(ticks=period)`.
    75 => Tick { period: u32 } Plain;
    /// One element of a destructuring, by reference. A container that is no reference gives a notice, and is only read.
    76 => FetchListRef { result: Tmp, container: Borrowed, key: Operand } Plain;
}
