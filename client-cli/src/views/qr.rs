//! A link as a QR code in half blocks, two modules to a character.

use qrcode::{Color, EcLevel, QrCode};

/// The code among lines of output.
pub(crate) fn for_terminal(link: &str) -> Vec<String> {
    rows(link, 80, 24).unwrap_or_default()
}

/// The code's rows with the widest margin that fits, or nothing if it does not fit.
/// The blocks are the light modules.
pub(crate) fn rows(link: &str, width: usize, height: usize) -> Option<Vec<String>> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
    let (side, modules) = (code.width(), code.to_colors());
    let margin = (1..=3).rev().find(|margin| side + 2 * margin <= width.min(2 * height))?;
    let inside = |at: usize| at.checked_sub(margin).filter(|&at| at < side);
    let light =
        |x, y| inside(x).zip(inside(y)).is_none_or(|(x, y)| modules[y * side + x] == Color::Light);
    let whole = side + 2 * margin;
    let row = |y| (0..whole).map(|x| half_block(light(x, y), light(x, y + 1))).collect();
    Some((0..whole).step_by(2).map(row).collect())
}

pub(crate) fn half_block(upper: bool, lower: bool) -> char {
    match (upper, lower) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    }
}
