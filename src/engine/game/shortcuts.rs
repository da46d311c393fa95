//! The table of techniques that make upstar faster than the plain rules.
//!
//! No shortcut changes an answer. So each can be switched off alone, with `--without NAME`, to
//! measure what it gains or to find out whether it is at fault.

/// Declares each shortcut once: its description, its variant, and the name that users give it.
macro_rules! shortcuts {
    ($(#[doc = $description:literal] $variant:ident = $name:literal,)*) => {
        /// One technique that can be switched off.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Shortcut {
            $(#[doc = $description] $variant,)*
        }

        impl Shortcut {
            /// Every shortcut, from those of the compiler to those of the solvers.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that `--without` takes.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What the technique does, in one sentence.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => $description.trim_start(),)*
                }
            }
        }
    };
}

shortcuts! {
    /// Work out the constant parts of the rules once, and inline small functions.
    Folding = "folding",
    /// Skip the test of a `require` that every move is proved to keep.
    Invariants = "invariants",
    /// Prove symmetries from the rules, and solve one position of each orbit.
    Symmetries = "symmetries",
    /// Prove that positions split into independent parts, and solve each part alone.
    Components = "components",
    /// Prove that play ends, from a quantity that every move reduces.
    RankingFunctions = "ranking-functions",
    /// Read the `same`, `opposite` and `split` lines of a game, with `assume` or without.
    Hints = "hints",
    /// Use the `assume` lines of a game without a proof.
    Assumptions = "assumptions",
    /// Use the symmetries of the starting position's own board or graph.
    Automorphisms = "automorphisms",
    /// Unroll a costly game on its starting board, to find facts that its types do not show.
    Grounding = "grounding",
    /// Run picture moves on bit planes.
    Pictures = "pictures",
    /// Apply the symmetries and splits of a grid to its bit planes.
    Geometry = "geometry",
    /// Solve a game of one heap from its take-and-break scheme, with its period.
    TakeAndBreak = "take-and-break",
    /// Fill a dense table for an impartial game of a few ints.
    DenseTable = "dense-table",
    /// Fill that dense table a whole range of moves at a time.
    Sweep = "sweep",
    /// Pack positions into machine words, and compile the rules to word code.
    Packing = "packing",
    /// In a run of cheap cases on different small graphs, compile the rules once for them all.
    GraphSweeps = "graph-sweeps",
    /// Put off compiling until a game has proved costly.
    WarmUp = "warm-up",
    /// Translate word code to machine code.
    Native = "native",
    /// In word code, test a condition on all the members of a set at once.
    BitParallel = "bit-parallel",
    /// In word code, keep the items of a list side by side in a few words.
    PackedLists = "packed-lists",
    /// Compile a game together with the games that its moves lead to.
    Linking = "linking",
    /// Index a table directly by its packed keys, where they are few.
    DirectTable = "direct-table",
    /// Answer a small question about a game of ints from its direct table, with no race.
    ShortWay = "short-way",
    /// Where play in a game of ints goes round, analyse 64 positions at a time.
    ShiftGraph = "shift-graph",
    /// Find a nimber by a search, which need not visit every position.
    NimberSearch = "nimber-search",
    /// Order the moves of a search by counting replies and looking for threats.
    MoveEvaluation = "move-evaluation",
    /// In a long search, keep the results that are cheap to find again only in a small table.
    RecentResults = "recent-results",
    /// Bound a search by the values of thin bands of the board.
    Bands = "bands",
    /// Beside a long search, look a few moves deep for a quick win.
    Lookahead = "lookahead",
    /// Run one search on several threads.
    SharedSearch = "shared-search",
    /// Read misère outcomes from misère canonical forms.
    MisereForms = "misere-forms",
    /// Read the misère outcome of a sum of heaps from their quotient.
    Quotients = "quotients",
    /// Decide compounds, and sums with cycles or extra turns, by Smith's theorems.
    Smith = "smith",
    /// Find the value of a compound one part at a time, without listing its moves.
    JointMoves = "joint-moves",
    /// Answer questions about a sum of many games without adding up their values.
    WideSums = "wide-sums",
    /// Answer later questions from what `prove` has shown.
    Theorems = "theorems",
}

/// The shortcuts that are switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts(u64);

const _: () = assert!(Shortcut::ALL.len() <= u64::BITS as usize);

impl Shortcuts {
    pub const ALL: Self = Self(u64::MAX);
    /// The rules as they are written: `--plain`.
    pub const NONE: Self = Self(0);

    pub fn has(self, shortcut: Shortcut) -> bool {
        self.0 >> shortcut as u32 & 1 == 1
    }

    /// Those of these shortcuts that leave every position as it is written. They only spare tests
    /// that are proved to pass, and compile the rules.
    #[must_use]
    pub fn keeping_positions(self) -> Self {
        use Shortcut::{BitParallel, Invariants, Linking, Native, PackedLists, Packing, WarmUp};
        let kept = [Invariants, Packing, WarmUp, Native, BitParallel, PackedLists, Linking];
        Self(self.0 & kept.into_iter().fold(0, |mask, shortcut| mask | 1 << shortcut as u32))
    }

    /// Those of these shortcuts that make simulated games quicker. They too leave every position as
    /// it is written.
    #[must_use]
    pub fn for_simulation(self) -> Self {
        let for_moves = 1 << Shortcut::Folding as u32 | 1 << Shortcut::Pictures as u32;
        Self(self.keeping_positions().0 | self.0 & for_moves)
    }

    #[must_use]
    pub const fn without(self, shortcut: Shortcut) -> Self {
        Self(self.0 & !(1 << shortcut as u32))
    }
}
