//! The JVM's names of classes, as Java spells them.

/// `name` with dots, without the numbers of a generated class, and with `[]` for each dimension of an array.
pub fn class_name(name: &str) -> String {
    let element = name.trim_start_matches('[');
    let dimensions = name.len() - element.len();
    let element = match element {
        _ if dimensions == 0 => element,
        "B" => "byte",
        "C" => "char",
        "D" => "double",
        "F" => "float",
        "I" => "int",
        "J" => "long",
        "S" => "short",
        "Z" => "boolean",
        _ => (element.strip_prefix('L').unwrap_or(element)).trim_end_matches(';'),
    };
    without_numbers(element).replace('/', ".") + &"[]".repeat(dimensions)
}

/// A generated class has an address and a serial number, which change with each run and would spoil a comparison.
fn without_numbers(mut name: &str) -> &str {
    while let Some((rest, tail)) = name.rsplit_once(['/', '.', '+'])
        && is_number(tail)
    {
        name = rest;
    }
    match name.rsplit_once('$') {
        Some((rest, tail)) if rest.ends_with("$$Lambda") && is_number(tail) => rest,
        _ => name,
    }
}

fn is_number(text: &str) -> bool {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))
}

/// The file in which Java's convention puts the class that Java spells as `class`. A recording names no file.
pub fn source_file(class: &str) -> String {
    let simple = class.rfind('.').map_or(0, |dot| dot + 1);
    // A `$` at the start of a name, as in `$Proxy3`, does not mark a class inside another.
    let inner = class[simple..].match_indices('$').find(|&(at, _)| at > 0);
    let outermost = inner.map_or(class, |(at, _)| &class[..simple + at]);
    outermost.replace('.', "/") + ".java"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_is_spelled_as_in_java_and_alike_in_every_run() {
        for (name, expected) in [
            ("java/util/HashMap$Node", "java.util.HashMap$Node"),
            ("Orders$1", "Orders$1"),
            ("B", "B"),
            ("[B", "byte[]"),
            ("[[Ljava/lang/Object;", "java.lang.Object[][]"),
            ("Orders$$Lambda$12/804564176", "Orders$$Lambda"),
            ("Orders$$Lambda$12+0x0000000800c01000/804564176", "Orders$$Lambda"),
            ("a/Orders$$Lambda/0x00007f8177090218", "a.Orders$$Lambda"),
            (
                "java/lang/invoke/LambdaForm$MH.0x0800c0",
                "java.lang.invoke.LambdaForm$MH",
            ),
        ] {
            assert_eq!(class_name(name), expected);
        }
    }

    #[test]
    fn a_class_is_in_the_file_of_its_outermost_class() {
        for (class, expected) in [
            ("Orders", "Orders.java"),
            ("java.util.HashMap$Node", "java/util/HashMap.java"),
            ("a.Orders$$Lambda", "a/Orders.java"),
            ("jdk.proxy1.$Proxy3", "jdk/proxy1/$Proxy3.java"),
        ] {
            assert_eq!(source_file(class), expected);
        }
    }
}
