const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Abbreviations that lead on to something, so that their full stop ends no sentence. */
export const LEADING_ABBREVIATIONS = words(
  `Mr Mrs Ms Mx Dr Drs Prof Rev Fr St Ste Mt Ft Gen Col Maj Capt Lt Sgt Cpl Adm Cmdr Brig Gov Sen Rep Pres Hon Messrs
   Mme Mlle MM Sra Srta Dra Hr Hl mr mrs dr prof e.g E.g i.e I.e eg ie cf Cf vs v viz a.k.a approx incl esp
   z.B bzw vgl sog ggf evtl inkl p.ej т.е т.к напр им ул св проф डॉ`,
);

/** In lower case: abbreviations that end a sentence only before a capital. */
export const OTHER_ABBREVIATIONS = words(
  `etc al inc ltd co corp bros jr sr esq dept univ assn ave blvd rd no nos nr vol vols p pp ch chap sec sect art
   fig figs eq eqs eqn ref refs tab ed eds est ca fl op min max avg misc resp ibid lit trans ver ext tel
   jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues thu thurs fri oz lb lbs ft sq mi hr hrs yr yrs
   sp spp subsp var usw mio mrd abs bd chr pág núm env рис см стр гг тыс млн млрд руб др`,
);

/** Capitalised words that are likelier to open a sentence than to be a surname after an initial. */
export const SENTENCE_OPENERS = words(
  `The This That These Those There Then They Their It Its He His She Her We Our You Your An In On At As By For From
   With Of To If When While After Before During Since Although Though However But And Also Because Despite Some Many
   Most Other Another Each All Both One Such Thus What How Why According Following Under Today Later
   Der Die Das Ein Eine Er Sie Es Im Am Nach Le La Les Il Elle Dans El Los Las En`,
);

/** In lower case: German words after which a number with a full stop is an ordinal. */
export const BEFORE_ORDINAL = words(`am im vom zum zur beim dem den der des das die ins ab bis seit`);

/** Words that don't end a line which the author broke on purpose. */
export const JOINING_WORDS = words(
  `a an the of and or but to in on at by for from with as that is are was were de la le et der die das und von`,
);
