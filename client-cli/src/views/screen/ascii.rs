//! Plain characters in place of the signs that some terminals draw two columns wide.

use ratatui::buffer::Buffer;

pub(super) fn simplify(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        if let Some(plain) = cell.symbol().parse().ok().and_then(plain) {
            cell.set_char(plain);
        }
    }
}

/// Each kind of frame keeps a look of its own, since ultimate's board tells by them.
fn plain(sign: char) -> Option<char> {
    Some(match sign {
        '─' => '-',
        '│' => '|',
        '━' | '┃' | '┏' | '┓' | '┗' | '┛' | '█' => '#',
        '═' | '╔' | '╗' | '╚' | '╝' => '=',
        '║' => ':',
        '\u{2500}'..='\u{257f}' | '•' => '+',
        '▀' => '"',
        '▄' => 'm',
        '·' => '.',
        '…' => '~',
        '←' => '<',
        '→' => '>',
        '↓' => 'v',
        _ => return None,
    })
}
