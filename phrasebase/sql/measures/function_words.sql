-- What tells a noun phrase in text that has no tags: a language's articles, the words that link two nouns, and its other
-- function words. NULL for a language that has no lists.
CREATE MACRO function_words() AS
CASE setting('language')
    WHEN 'en' THEN [
        'a an the each every any its their your our his no another',
        'of',
        'about above across after against along among around as at before behind below beside between beyond by despite down during
        except for from in inside into like near off on onto out outside over per since than through throughout to toward towards
        under unless unlike until up upon via with within without and but nor or so yet although because if though when whenever where
        whereas whether while i me my we us you he him she her it they them itself themselves himself herself yourself this that these
        those who whom whose which what why how there here all both either neither few many more most much less least other others
        several some such same own one two three first second next last am is are was were be been being have has had having do does did done
        can cannot could may might must shall should will would not also again already always never often just only even still then thus
        hence however therefore too very quite rather now well else following e.g. i.e. etc. cf. don''t doesn''t isn''t can''t
        it''s won''t'
    ]
    WHEN 'de' THEN [
        'der die das den dem des ein eine einen einem einer eines im am zum zur vom beim kein keine jede jeder jedes',
        '',
        'ab an auf aus bei bis durch für gegen hinter in mit nach neben ohne seit über um unter von vor wegen während zu zwischen und
        oder aber sondern denn dass daß ob wenn weil als wie da damit sowie ich du er sie es wir ihr man sich mich mir uns ihm ihn ihnen
        sein seine seiner seinen ihre ihrer ihren dies diese dieser dieses diesem diesen welche was wer wo alle andere anderen einige
        viele mehr ist sind war waren wird werden wurde wurden worden hat haben hatte kann können muss müssen soll sollen darf nicht
        auch noch nur schon so sehr dann hier dort also jedoch bzw. z.b. usw.'
    ]
    WHEN 'fr' THEN [
        'le la les l'' un une au aux ce cet cette ces son sa ses leur leurs votre vos notre nos chaque',
        'de d'' du des à',
        'après avant avec chez contre dans depuis en entre par pendant pour sans selon sous sur vers et ou mais donc ni car si comme
        que qu'' qui quoi dont où quand lorsque je j'' tu il elle on nous vous ils elles me m'' se s'' lui y c'' cela ceci celui celle ceux
        tout tous toute toutes autre autres même plusieurs quelques est sont était été être sera soit a ont avait avoir peut peuvent
        doit doivent ne n'' pas plus moins très aussi ainsi alors bien encore déjà etc.'
    ]
    WHEN 'es' THEN [
        'el la los las un una unos unas al este esta estos estas ese esa su sus cada',
        'de del',
        'a ante bajo con contra desde durante en entre hacia hasta para por según sin sobre tras y e o u pero sino ni que si como cuando
        donde porque aunque yo tú él ella usted nosotros ellos ellas me te se nos lo le les esto eso cual quien qué todo todos toda todas
        otro otros otra otras mismo algunos muchos es son era fue ser sido sea está están ha han había haber hay puede pueden debe deben
        no más menos muy también ya así sólo solo etc.'
    ]
END;

-- The class of each: D for an article, P for a link, and x for the rest.
CREATE MACRO listed_classes() AS TABLE
SELECT word, min(['D', 'P', 'x'][kind]) AS class
FROM (
    SELECT kind, unnest(regexp_extract_all(words, '\S+')) AS word
    FROM (SELECT unnest(function_words()) AS words, generate_subscripts(function_words(), 1) AS kind)
)
GROUP BY word;
