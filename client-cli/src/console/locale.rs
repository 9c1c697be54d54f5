//! Whether the terminal draws lines, blocks and dots two columns wide, as East Asian ones do.

pub(super) fn is_wide(variable: impl Fn(&str) -> Option<String>) -> bool {
    let set = |name| variable(name).filter(|value| !value.is_empty());
    if let Some(choice) = set("NOUGHTS_ASCII") {
        return choice != "0";
    }
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).unwrap_or_default();
    matches!(locale.split(['_', '-', '.']).next(), Some("ja" | "zh" | "ko"))
}

#[cfg(test)]
#[test]
fn the_first_variable_that_is_set_decides() {
    for (set, wide) in [
        ("LANG=ja_JP.UTF-8", true),
        ("LC_ALL= LC_CTYPE=zh_CN LANG=en_GB", true),
        ("LC_ALL=C LANG=ko_KR", false),
        ("LANG=kok_IN", false),
        ("NOUGHTS_ASCII=0 LANG=ja_JP", false),
        ("NOUGHTS_ASCII=1", true),
    ] {
        let variable = |name: &str| {
            set.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?[1..].to_owned()))
        };
        assert_eq!(is_wide(variable), wide, "{set}");
    }
}
