//! Pictures of a board: SVG, plain text and emoji.

use std::fmt::Write;

use shakmaty::{Board, Color, File, Piece, Rank, Role, Square};

/// A square's side in the SVG's units.
const CELL: f64 = 45.0;

/// Each piece's outline on a 45-unit square, from pawn to king, above a common base.
const OUTLINES: [&str; 6] = [
    "M16 35c3-4 4-8 4-12h-3v-2.5h3a5.2 5.2 0 1 1 5 0h3V23h-3c0 4 1 8 4 12z",
    "M14 35c0-6 5-8 7.5-13-3 0-5 1.5-7.5 4l-4.5-3.5C12 17 15 13 19 11l1-4.5 3.5 4C31 12 33 22 32 35z",
    "M16 35l3-7c-7-5-3-13 2.5-17a2.4 2.4 0 1 1 2 0c5.5 4 9.5 12 2.5 17l3 7z",
    "M14 35l2-16-3.5-3V9h4.5v3.5h3.2V9h4.6v3.5H28V9h4.5v7L29 19l2 16z",
    "M14 35L7 14l8 9 .5-14 4.5 12.5L22.5 6 25 21.5 29.5 9l.5 14 8-9-7 21z",
    "M14 35C6 24 10 16 20.8 19v-6h-3.3V9.7h3.3V6h3.4v3.7h3.3V13h-3.3v6C35 16 39 24 31 35z",
];
const BASE: &str = "M12.5 35h20l1.5 4H11z";
/// Inner strokes: the knight's eye, the bishop's slit, and the bands of the others.
const DETAILS: [&str; 6] =
    ["", "M17.5 16.5h.5", "M25.5 16l-3.5 6", "M17 19h11", "M15 30.5h15", "M22.5 21v9.5M14.5 30.5h16"];

pub struct Diagram {
    pub board: Board,
    pub bottom: Color,
    pub last_move: Option<(Square, Square)>,
    pub arrows: Vec<(Square, Square)>,
}

impl Diagram {
    /// The squares as they are drawn, top row first.
    fn rows(&self) -> [[Square; 8]; 8] {
        let turned = |square: Square| self.bottom.fold_wb(square.flip_vertical(), square.flip_horizontal());
        Rank::ALL.map(|row| File::ALL.map(|column| turned(Square::from_coords(column, row))))
    }

    fn is_marked(&self, square: Square) -> bool {
        self.last_move.is_some_and(|(from, to)| square == from || square == to)
    }

    fn corner(&self, square: Square) -> (f64, f64) {
        let placed = self.bottom.fold_wb(square.flip_vertical(), square.flip_horizontal());
        (CELL * f64::from(placed.file().to_u32()), CELL * f64::from(placed.rank().to_u32()))
    }

    pub fn svg(&self) -> String {
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="360" height="360" viewBox="0 0 360 360" role="img" font-family="sans-serif" font-size="9" stroke-linejoin="round" stroke-linecap="round"><title>Chess position {}</title>"#,
            self.board
        );
        for square in Square::ALL {
            let (x, y) = self.corner(square);
            let fill = [["#b58863", "#aaa23a"], ["#f0d9b5", "#cdd26a"]][usize::from(square.is_light())]
                [usize::from(self.is_marked(square))];
            _ = write!(svg, r#"<rect x="{x}" y="{y}" width="45" height="45" fill="{fill}"/>"#);
            let labels = [
                (x == 0.0, x + 1.5, y + 9.0, square.rank().char()),
                (y == 7.0 * CELL, x + 38.5, y + 43.0, square.file().char()),
            ];
            for (_, x, y, label) in labels.into_iter().filter(|label| label.0) {
                _ = write!(svg, r##"<text x="{x}" y="{y}" fill="#4a3421">{label}</text>"##);
            }
        }
        for (square, piece) in self.board.iter() {
            let ((x, y), kind) = (self.corner(square), piece.role as usize - 1);
            let (fill, accent) = piece.color.fold_wb(("#fff", "#1d1d1d"), ("#2b2b2b", "#eee"));
            let (outline, detail) = (OUTLINES[kind], DETAILS[kind]);
            _ = write!(
                svg,
                r##"<g transform="translate({x} {y})" stroke-width="1.4"><path d="{outline}{BASE}" fill="{fill}" stroke="#1d1d1d"/><path d="{detail}" fill="none" stroke="{accent}"/></g>"##
            );
        }
        self.arrows.iter().for_each(|&(from, to)| svg += &self.arrow(from, to));
        svg + "</svg>\n"
    }

    /// An arrow from a square to itself is a ring.
    fn arrow(&self, from: Square, to: Square) -> String {
        let ((x, y), (to_x, to_y)) = (self.corner(from), self.corner(to));
        let (length, angle) = ((to_x - x).hypot(to_y - y), (to_y - y).atan2(to_x - x).to_degrees());
        let shape = if from == to {
            r##"<circle r="19" fill="none" stroke="#15781b" stroke-width="4"/>"##.to_owned()
        } else {
            format!(
                r##"<path d="M8-4H{neck:.1}v-7L{length:.1} 0 {neck:.1} 11v-7H8z" fill="#15781b"/>"##,
                neck = length - 18.0
            )
        };
        format!(
            r#"<g transform="translate({} {}) rotate({angle:.1})" opacity="0.75">{shape}</g>"#,
            x + CELL / 2.0,
            y + CELL / 2.0
        )
    }

    /// Letters, for a fixed-width font.
    pub fn text(&self) -> String {
        let cell = |square| {
            let empty = if self.is_marked(square) { '*' } else { '.' };
            format!(" {}", self.board.piece_at(square).map_or(empty, Piece::char))
        };
        let files: String = self.rows()[0].map(|square| format!(" {}", square.file())).concat();
        self.rows().map(|row| format!("{}{}\n", row[0].rank(), row.map(cell).concat())).concat()
            + &format!(" {files}\n")
    }

    pub fn emoji(&self) -> String {
        let cell = |square: Square| match self.board.piece_at(square) {
            Some(piece) => figurine(piece),
            None if self.is_marked(square) => '🟨',
            None if square.is_light() => '⬜',
            None => '🟫',
        };
        self.rows()
            .map(|row| row.into_iter().map(cell).chain([' ', row[0].rank().char(), '\n']).collect::<String>())
            .concat()
    }
}

fn figurine(piece: Piece) -> char {
    let set = piece.color.fold_wb(['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚']);
    set[piece.role as usize - Role::Pawn as usize]
}
