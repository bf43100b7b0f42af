"""Pieces that every piano teacher knows, to compare others with.

Each stands at about the level that Hardbars gives an ordinary edition of it. No file was rated for
the Italian Concerto, or for Heller, Tiersen and Yiruma, whose levels are model-labelled.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Style(Enum):
    BEGINNER = auto()
    BAROQUE = auto()
    CLASSICAL = auto()
    STUDY = auto()
    ROMANTIC = auto()
    MODERN = auto()
    POPULAR = auto()  # ragtime among it


@dataclass(frozen=True)
class Example:
    level: float
    composer: str  # the surname; empty for a traditional tune
    title: str
    known_as: str  # a pattern for the titles that files give it, without case or accents
    opening: str = ""  # the right hand's first top notes, by which an untitled file is known

    @property
    def name(self) -> str:
        """Such as "Burgmüller's Arabesque"."""
        return f"{self.composer}'s {self.title}" if self.composer else self.title


E = Example

# fmt: off
REPERTOIRE = {
    Style.BEGINNER: (
        E(1.0, "", "Hot Cross Buns", "cross.?buns", "E D C E D C C"),
        E(1.0, "", "Lightly Row", "lightly|hanschen", "G E E F D D C"),
        E(1.3, "", "Ode to Joy in five-finger position", "joy|freude|joie", "E E F G G F E"),
    ),
    Style.BAROQUE: (
        E(1.8, "Petzold", "Minuet in G", r"114|m[ie]nuet\w* (in )?g\b", "D G A B C D G"),
        E(2.0, "Bach", "Prelude in C, BWV 846", r"846|lud\w+ (in )?c\b", "G C E G C E G"),
        E(2.3, "Petzold", "Minuet in G minor", r"115|m[ie]nuet\w* (in )?g.m", "Bb A G A D D G"),
        E(2.6, "", "the Musette in D from Anna Magdalena's notebook", "musette", "A G F# E D A G"),
        E(3.2, "Bach", "Invention no. 1", r"772|invent\D*1\b", "C D E F D E C"),
        E(4.6, "Bach", "Sinfonia no. 1", r"787|sinfonia\D*1\b", "G A B C D E F"),
        E(5.2, "Bach", "Invention no. 8", r"779|invent\D*8\b", "F A F C F F E"),
        E(5.5, "Scarlatti", "Sonata in D minor, K. 9", r"\bk\W*9\b", "A D E F E A A"),
        E(5.9, "Bach", "Prelude in C minor, BWV 847", r"847|lud\w+ (in )?c.m", "C Eb D Eb C Eb D"),
        E(7.0, "Bach", "Italian Concerto", "971|itali"),
    ),
    Style.CLASSICAL: (
        E(1.8, "Beethoven", "Sonatina in G", r"anh\W*5|sonatin. (in )?g\b", "G A G A B G G"),
        E(2.4, "Clementi", "Sonatina op. 36 no. 1, first movement", r"36\D+1\b", "C E C G G C E"),
        E(3.4, "Mozart", "Sonata in C, K. 545, opening", "545|facile", "C E G B C D C"),
        E(3.9, "Clementi", "Sonatina op. 36 no. 3", r"36\D+3\b", "G E C G G G G"),
        E(4.2, "Beethoven", "Sonata op. 49 no. 2", r"49\D+2\b", "G D G B D C A"),
        E(4.7, "Beethoven", "Für Elise, complete", r"elis[ea]|woo\W*59", "E D# E D# E B D"),
        E(5.7, "Mozart", "Rondo alla turca", "331|tur[ckq]", "B A G# A C D C"),
        E(6.3, "Beethoven", "Pathétique Sonata, finale", r"pathet|op\W*13\b", "G C D Eb F D Eb"),
        E(7.1, "Beethoven", "Moonlight Sonata, finale", r"moonl|monds|27\D+2\b", "G# C# E G# C# E"),
        E(7.8, "Beethoven", "Waldstein Sonata", r"waldstein|op\W*53\b", "E E E E E E E"),
    ),
    Style.STUDY: (
        E(1.2, "Köhler", "Very Easiest Studies, op. 190", r"\b190\b|easiest"),
        E(2.1, "Burgmüller", "La Candeur", r"cand[eo]|100\D+1\b", "G E D C G E D"),
        E(2.5, "Burgmüller", "Arabesque", r"arabes|100\D+2\b", "A B C B A A B"),
        E(3.1, "Burgmüller", "Ballade", r"ballad|100\D+15\b", "G G G G G G G"),
        E(4.0, "Heller", "L'Avalanche", r"avalanche|45\D+2\b"),
        E(5.2, "Debussy", "Doctor Gradus ad Parnassum", "gradus", "G C D E G C E"),
        E(6.5, "Chopin", "Étude in E, op. 10 no. 3", r"tristesse|10\D+3\b", "B E D# E F#"),
        E(7.5, "Chopin", "Black Key Étude", r"black|10\D+5\b", "Gb Bb Db Gb Eb Gb"),
        E(7.8, "Chopin", "Revolutionary Étude", r"revolution|10\D+12\b", "B Ab G D Ab G F"),
        E(9.0, "Liszt", "La Campanella", "campanella", "D# D# D# D# D# D# D#"),
    ),
    Style.ROMANTIC: (
        E(1.6, "Schumann", "Humming Song", r"humming|traller|68\D+3\b", "E F G F E"),
        E(2.3, "Schumann", "Soldiers' March", r"sold[ia]|68\D+2\b", "B C D E D C B"),
        E(2.6, "Tchaikovsky", "Old French Song", r"fren|fran[cz]|39\D+16\b", "D G A Bb C D D"),
        E(3.0, "Schumann", "Happy Farmer", r"farmer|peasant|landmann|68\D+10\b", "A A C C D D C"),
        E(3.7, "Chopin", "Prelude in A, op. 28 no. 7", r"28\D+7\b", "E C# D B B B F#"),
        E(4.0, "Schumann", "Träumerei", r"traumerei|dreaming|15\D+7\b", "C F C E F A C"),
        E(4.5, "Grieg", "Arietta", r"arietta|12\D+1\b", "G G G G G"),
        E(5.6, "Brahms", "Intermezzo in A, op. 118 no. 2", r"118\D+2\b", "C# B D"),
        E(5.8, "Chopin", "Nocturne in E flat, op. 9 no. 2", r"\b9\D+2\b", "Bb G F G F Eb Bb"),
        E(6.2, "Chopin", "Waltz in C sharp minor", r"64\D+2\b", "G# E D# G# A G# D#"),
        E(6.7, "Chopin", "Grande Valse brillante", r"brillante|op\W*18\b", "Bb Bb Bb Bb Bb"),
        E(7.7, "Chopin", "Ballade in G minor", r"op\W*23\b|ballade\D*1\b", "C Eb Ab Bb C Ab Eb"),
        E(7.9, "Chopin", "Fantaisie-Impromptu", r"fanta.*imprompt|\b66\b", "G# A G# G G# C# E"),
        E(8.5, "Chopin", "Heroic Polonaise", r"heroi|op\W*53\b", "Eb A Bb B C C# D"),
    ),
    Style.MODERN: (
        E(1.5, "Bartók", "Mikrokosmos, book 2", "mi[ck]ro[ck]osmos"),
        E(2.9, "Satie", "Gymnopédie no. 1", "gymnop", "F# F# F# F# F# A G"),
        E(3.4, "Satie", "Gnossienne no. 3", "gnoss"),
        E(4.9, "Debussy", "La Fille aux cheveux de lin", "cheveux|flaxen", "Db Bb Gb Eb Gb Bb Db"),
        E(5.7, "Debussy", "Arabesque no. 1", "arabes", "C# E F# G# D# B A"),
        E(6.2, "Debussy", "Clair de lune", "clair.*lune", "Ab Ab F Eb F Eb Db"),
        E(6.7, "Bartók", "Dances in Bulgarian Rhythm", "bulgar|kosmos", "E E D G Bb G Eb"),
        E(7.8, "Rachmaninov", "Prelude in G minor", r"23\D+5\b", "G D D D Bb D D"),
        E(8.8, "Ravel", "Jeux d'eau", "jeux", "D# G# D# F# D# G# E"),
    ),
    Style.POPULAR: (
        E(2.3, "", "a hymn in four parts, such as Abide with Me", "abide|eventide", "G G F Eb Bb"),
        E(3.5, "Tiersen", "Comptine d'un autre été", "comptine|amelie"),
        E(4.2, "Yiruma", "River Flows in You", "river flows"),
        E(5.6, "Joplin", "Entertainer", "entertainer", "D E C A B G D"),
        E(6.1, "Joplin", "Maple Leaf Rag", "maple", "Ab Eb Ab C Eb G Eb"),
    ),
}
# fmt: on
